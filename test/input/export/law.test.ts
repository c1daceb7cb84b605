import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogLog } from '../../../src/fast-check/index.js';
import { isAtLeast, isRecord, parseKlogExport } from '../../../src/index.js';
import { content, fixture, lines, records } from '../../helpers.js';
import { linesOf } from '../../properties/wrappers.js';
import { scaledRuns } from '../../runs.js';

const OPTIONS = { year: 2024, timeZone: 'UTC' };
const EPOCH_MS = 1712916000000;
const json = JSON.stringify;
const where = (header) => isAtLeast(header, 'warning');

function expectInEveryForm(rows, expected) {
  for (const ordered of [rows, rows.toReversed()]) {
    const forms = [
      ordered,
      { hits: ordered },
      json({ hits: ordered }, null, 1),
      lines(...ordered.map((row) => json(row))),
    ];
    for (const form of forms) {
      expect(parseKlogExport(form, OPTIONS).filter(isRecord).map(content)).toEqual(expected.map(content));
      expect(parseKlogExport(form, { ...OPTIONS, where }).map(content)).toEqual(expected.filter(where).map(content));
    }
  }
}

test('rows give the same records as values, as a document and one to a line, either way round, with and without where', () => {
  const shapes = fc.constantFrom(
    (text, ms) => ({ timestamp: ms, message: text }),
    (text, ms) => ({ ts: ms / 1000, msg: text }),
    (text, ms) => ({ _source: { '@timestamp': new Date(ms).toJSON(), log: text, kubernetes: { pod_name: 'a' } } }),
    (text, ms) => ({ log: `${text}\n`, stream: 'stderr', time: new Date(ms).toJSON() }),
    (text, ms) => ({ log: text, stream: 'stderr', time: new Date(ms).toJSON() }),
  );
  const logs = fc.constantFrom('plain', 'json').chain((form) => klogLog({ form, maxRecords: 12 }));
  fc.assert(
    fc.property(logs, shapes, ({ text }, toRow) => {
      const rows = linesOf(text).map((line, index) => toRow(line, EPOCH_MS + index));
      expectInEveryForm(rows, records(text, OPTIONS));
    }),
    scaledRuns(60),
  );
});

test.each([1, 1000, 60_000])("a real log's rows keep their order when their times are cut to %i ms", (grainMs) => {
  const log = linesOf(fixture('captures/kube-apiserver-1.34-v2.log')).slice(650, 950);
  let collectedMs = 0;
  const rows = log.map((message) => {
    collectedMs = Math.max(collectedMs, Date.parse(`2024-12-25T${message.slice(6, 18)}Z`) || 0);
    return { message, timestamp: collectedMs - (collectedMs % grainMs) };
  });
  expectInEveryForm(rows, records(lines(...log), OPTIONS));
});
