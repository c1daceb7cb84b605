// Writes small logs for the tests of triage. Times are seconds from 08:00.
import { parseKlog, run } from '../../src/index.js';
import { triage } from '../../src/triage/index.js';
import { lines } from '../helpers.js';

export const clockAt = (second) => new Date(8 * 3600e3 + second * 1000).toISOString().slice(11, 23);
export const at = (second, body, severity = 'I') => `${severity}0412 ${clockAt(second)}000       1 a.go:1] ${body}`;
export const failing = (second, error) => at(second, `"Sync failed" err=${JSON.stringify(error)}`, 'E');
export const zap = (second, level, msg, fields = {}) =>
  JSON.stringify({ level, ts: `2026-04-12T${clockAt(second)}Z`, msg, ...fields });
export const every = (step, from, to, write) =>
  Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, index) => write(from + step * index));
export const repeated = (error, from, to, step = 5) => every(step, from, to, (second) => failing(second, error));
export const podFailing = (second, pod, reason, text) =>
  at(
    second,
    `"Error syncing pod, skipping" err=${JSON.stringify(`failed to "StartContainer" for "app" with ${reason}: ${JSON.stringify(text)}`)} pod="${pod}"`,
    'E',
  );
export const refused = (address) => `dial tcp ${address}: connect: connection refused`;
export const panic = (origin = 'main.stock') => ['panic: no shelf', '', 'goroutine 1 [running]:', `${origin}()`];
export const inOrder = (...texts) => texts.flat().sort((a, b) => a.slice(1, 21).localeCompare(b.slice(1, 21)));

export const named = (logs, options?) =>
  Object.entries(logs).flatMap(([log, texts]) => parseKlog(lines(...texts), options).map((entry) => ({ log, entry })));
export const triageOf = (logs) => run(named(logs), triage());
export const titlesOf = (logs) => triageOf(logs).problems.map(({ title }) => title);
