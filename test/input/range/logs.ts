import { expect } from 'vitest';
import { records } from '../../helpers.js';

export const inMemory = (bytes) => ({ size: bytes.length, read: (start, end) => bytes.subarray(start, end) });

/** A record as it is wherever its range starts, and whatever told its year. `export-file` is said of a whole input. */
export function essence({ timestamp, ...rest }) {
  const diagnostics = rest.diagnostics.filter(({ code }) => code !== 'export-file');
  return { ...rest, diagnostics, lineNumber: 0, offset: 0, timestamp: { ...timestamp, yearFrom: null } };
}

export const recordsIn = (bytes, { start, end, options }, own = {}) =>
  records(bytes.subarray(start, end), { ...own, ...options }).map(essence);

export function expectToAddUp(bytes, ranges, options) {
  expect([...ranges.map(({ start }) => start), bytes.length]).toEqual([0, ...ranges.map(({ end }) => end)]);
  const sent = JSON.parse(JSON.stringify(ranges));
  expect(sent).toStrictEqual(ranges);
  expect(sent.flatMap((range) => recordsIn(bytes, range, options))).toEqual(records(bytes, options).map(essence));
}

/** `offsetMs` is how far the writer's clock is ahead of UTC. */
export function headerAt(epochMs, offsetMs = 0, pid = 1) {
  const iso = new Date(epochMs + offsetMs).toISOString();
  return `I${iso.slice(5, 7)}${iso.slice(8, 10)} ${iso.slice(11, 23)}000 ${String(pid).padStart(7)} a.go:1] `;
}

export const logOf = (count, write) => Buffer.from(Array.from({ length: count }, (_, index) => write(index)).join(''));

export const RECORD_BYTES = 100;

/** A log that is made as it is read, and counts what is. */
export function madeOnDemand(count, firstMs, stepMs) {
  const log = {
    size: count * RECORD_BYTES,
    bytesRead: 0,
    timeAt: (position) => firstMs + (position / RECORD_BYTES) * stepMs,
    read(start, end) {
      log.bytesRead += end - start;
      const skipped = start % RECORD_BYTES;
      const write = (index) =>
        `${headerAt(log.timeAt(start - skipped) + index * stepMs).padEnd(RECORD_BYTES - 1, '.')}\n`;
      return logOf(Math.ceil((end - start) / RECORD_BYTES) + 1, write).subarray(skipped, skipped + end - start);
    },
  };
  return log;
}
