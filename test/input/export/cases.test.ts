import { describe, expect, test } from 'vitest';
import { fieldText, isRecord, parseKlog, parseKlogExport, toDate } from '../../../src/index.js';
import { clockOf, codes, jsonLines } from '../../helpers.js';
import { ignoresChunking } from '../../properties/laws.js';

const READERS = {
  time: ({ timestamp }) => clockOf(timestamp),
  year: ({ timestamp }) => timestamp.year,
  utc: ({ timestamp }) => toDate(timestamp).toISOString(),
  fields: (record) => Object.fromEntries(Object.keys(record.fields).map((key) => [key, fieldText(record, key)])),
  traceName: ({ trace }) => trace.name,
  traceTotalMs: ({ trace }) => trace.durationMs,
  traceSteps: ({ trace }) => trace.steps.length,
};

function expectRecords(entries, expected) {
  const read = (record, key) => READERS[key]?.(record) ?? record[key] ?? record.source[key] ?? record.envelope[key];
  const found = entries
    .filter(isRecord)
    .map((record, index) =>
      Object.fromEntries(Object.keys(expected[index] ?? {}).map((key) => [key, read(record, key) ?? null])),
    );
  expect(found).toEqual(expected);
  expect(entries.flatMap(codes)).toEqual([]);
}

describe.each(jsonLines('exports.jsonl'))('$id', ({ shape, input, rows, expect: expected }) => {
  test('parseKlogExport gives the records of the file', () => {
    const saved = [input, `\ufeff\n${input.replaceAll('\n', '\r\n')}\n`, Buffer.from(`\ufeff${input}`, 'utf16le')];
    const forms = shape === 'csv' ? [rows] : shape === 'document' ? [...saved, JSON.parse(input)] : saved;
    for (const form of forms) expectRecords(parseKlogExport(form), expected);
  });

  if (shape === 'lines') {
    test('so does parseKlog, however it is cut', () => {
      expectRecords(parseKlog(input), expected);
      ignoresChunking(input, [1, 13]);
    });
  } else if (shape !== 'newest-first') {
    test('parseKlog says that it is the wrong call', () => expect(codes(parseKlog(input)[0])).toEqual(['export-file']));
  }
});

describe.each(jsonLines('collectors.jsonl'))('$id', ({ shape, input, rows, mayRefuse, expect: expected }) => {
  const calls = shape === 'lines' ? [parseKlogExport, parseKlog] : [parseKlogExport];

  test(mayRefuse ? 'gets unknown-wrapper once, and no wrong record' : 'gives the records of the file', () => {
    for (const entries of calls.map((parse) => parse(rows ?? input))) {
      if (mayRefuse) expect([entries.flatMap(codes), entries.filter(isRecord)]).toEqual([['unknown-wrapper'], []]);
      else expectRecords(entries, expected);
    }
    if (shape === 'lines') ignoresChunking(input, [1, 13]);
  });
});
