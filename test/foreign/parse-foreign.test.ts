import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldText, parseForeign, parseKlog, parseKlogLines, toIsoString } from '../../src/index.js';
import { jsonLines } from '../read-fixtures.js';

const CASES = jsonLines('foreign.jsonl');
const COLLECTED = '2026-04-12T10:00:00Z';
const read = (text) => parseForeign(parseKlog(text)[0]);
const collected = (text) => parseForeign(parseKlogLines([{ text, time: COLLECTED }])[0]);

test.each(CASES)('$id', ({ id, input, expect: expected }) => {
  const record = collected(input);
  if (expected === null) return expect(record.kind).toBe('text');
  const { severity, epochSeconds, message, messageIncludes, pod, tries, error, source } = expected;
  expect(record).toMatchObject({ kind: 'record', format: 'foreign', severity });
  if (epochSeconds !== undefined) expect(Math.floor(record.timestamp.epochMicros / 1e6)).toBe(epochSeconds);
  if (messageIncludes !== undefined) return expect(record.message).toContain(messageIncludes);
  // zap's console does not escape a message, so the rest of one with a newline is another line.
  if (id.includes('console') && message.includes('\n')) return expect(record.message).toBe(message.split('\n')[0]);
  expect(record).toMatchObject({ message, fields: { pod, tries }, source: source ?? { file: '???', line: 1 } });
  expect(fieldText(record, 'error') ?? fieldText(record, 'err')).toBe(error);
});

test("the logger's own keys leave the fields, and a clock stays as it was logged", () => {
  const record = read('ts=2026-04-12T19:00:00.25+09:00 level=warn caller=a.go:7 msg=slow source=10.0.0.1:443 n=2\n');
  expect(record.fields).toEqual({ source: '10.0.0.1:443', n: 2 });
  expect(record.timestamp).toMatchObject({ hour: 19, microsecond: 250_000, yearFrom: 'record', zoneFrom: 'record' });
  expect(toIsoString(record.timestamp)).toBe('2026-04-12T10:00:00.250000Z');
});

test("a line with no time takes its collector's, which may lack a year, and otherwise stays text", () => {
  const line = 'level=error msg=down\n';
  expect(collected(line).timestamp).toMatchObject({ hour: 10, yearFrom: 'envelope' });
  expect(read(`Apr 12 10:12:07 node-1 agent[7]: ${line}`).timestamp).toMatchObject({ year: null, day: 12, second: 7 });
  expect(read(line).kind).toBe('text');
});

test.each([
  ['2026-04-12T10:00:00Z    ERROR    setup    cannot start    {"error": "full"}', 'cannot start', { error: 'full' }],
  ['2026-04-12T12:00:00+02:00 ERROR cannot start {"error": "full"}', 'cannot start', { error: 'full' }],
  ['time="2026-04-12T10:00:00Z" level=error msg="a pager cut th', 'a pager cut th', {}],
  ['{"level":"error","error":"full","time":1775988000}', '', { error: 'full' }],
  [
    '{"level":"ERROR+4","time":"2026-04-12T10:00:00Z","msg":"m","id":9007199254740993}',
    'm',
    { id: '9007199254740993' },
  ],
  ['2026/04/12 10:00:00 [crit] 7#7: a handshake failed', '7#7: a handshake failed', {}],
])('%s', (line, message, fields) => {
  const record = read(line);
  expect(record).toMatchObject({ severity: 'error', message, fields });
  expect(toIsoString(record.timestamp)).toBe('2026-04-12T10:00:00.000000Z');
});

test('any line keeps its text and its place, stays plain JSON, and is not changed a second time', () => {
  const spliced = fc
    .tuple(fc.constantFrom(...CASES), fc.nat(120), fc.nat(5), fc.string({ maxLength: 4 }))
    .map(([{ input }, at, removed, added]) => input.slice(0, at) + added + input.slice(at + removed));
  fc.assert(
    fc.property(spliced, (text) => {
      for (const entry of parseKlog(text)) {
        const { raw, offset, lineNumber, envelope } = entry;
        const result = parseForeign(entry);
        expect(result).toMatchObject({ raw, offset, lineNumber, envelope });
        expect(JSON.parse(JSON.stringify(result))).toEqual(result);
        expect(parseForeign(result)).toBe(result);
      }
    }),
  );
});
