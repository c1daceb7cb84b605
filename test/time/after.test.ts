import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogLog } from '../../src/fast-check/index.js';
import { createParser, isRecord, parseKlog, toIsoString } from '../../src/index.js';
import { codes, records } from '../helpers.js';

const BERLIN = { year: 2025, timeZone: 'Europe/Berlin' };
const line = (time) => `I${time}.000000       1 a.go:1] up\n`;
const timeOf = (text, options) => records(text, options)[0].timestamp;

/** Each part is read after the last record so far, whose time has been stored as JSON. */
function timesInParts(parts, options, parse = parseKlog) {
  const times = [];
  for (const part of parts) {
    const after = JSON.parse(JSON.stringify(times.at(-1) ?? null));
    times.push(
      ...parse(part, { ...options, after })
        .filter(isRecord)
        .map(({ timestamp }) => timestamp),
    );
  }
  return times;
}

function pushed(text, options) {
  const parser = createParser(options);
  return [...parser.push(text), ...parser.end()];
}

function cutAt(texts, cuts) {
  const bounds = [0, ...cuts.map((seed) => seed % (texts.length + 1)).sort((a, b) => a - b), texts.length];
  return bounds.slice(1).map((end, index) => texts.slice(bounds[index], end).join(''));
}
const cuts = fc.array(fc.nat(), { minLength: 1, maxLength: 5 });

test('a generated log that is pushed in parts is dated as it is whole', () => {
  const options = fc.constantFrom(
    {},
    { timeZone: 'Europe/Berlin' },
    { year: 2024 },
    { referenceDate: Date.UTC(2032, 5) },
  );
  fc.assert(
    fc.property(klogLog({ maxRecords: 10 }), cuts, options, ({ text }, cuts, options) => {
      const parts = cutAt(
        parseKlog(text).map(({ raw }) => raw),
        cuts,
      );
      expect(timesInParts(parts, options, pushed)).toEqual(timesInParts([text], options, pushed));
    }),
  );
});

test.each([
  ['bare, in a named zone', BERLIN, (text) => text],
  ['bare, by a reference date', { referenceDate: Date.UTC(2026, 0, 2), timeZone: 'Europe/Berlin' }, (text) => text],
  ['with its zone shown by a collector', {}, (text, epochMs) => `${new Date(epochMs).toISOString()} stderr F ${text}`],
])('a log that runs for years is dated in parts as it is whole: %s', (_, options, wrap) => {
  const berlin = new Intl.DateTimeFormat('sv-SE', {
    timeZone: 'Europe/Berlin',
    dateStyle: 'short',
    timeStyle: 'medium',
  });
  const startMs = fc.constantFrom(
    Date.UTC(2025, 9, 26, 0, 20),
    Date.UTC(2025, 11, 31, 22, 30),
    Date.UTC(2025, 2, 30, 0, 30),
  );
  const pauseMinutes = fc.oneof({ arbitrary: fc.nat(50), weight: 4 }, fc.nat(170 * 24 * 60));
  fc.assert(
    fc.property(startMs, fc.array(pauseMinutes, { maxLength: 30, size: 'max' }), cuts, (epochMs, pauses, cuts) => {
      const texts = [0, ...pauses].map((minutes) => {
        epochMs += minutes * 60_000;
        return wrap(line(berlin.format(epochMs).slice('2025-'.length).replace('-', '')), epochMs);
      });
      expect(timesInParts(cutAt(texts, cuts), options)).toEqual(timesInParts([texts.join('')], options));
    }),
  );
});

test.each([
  ['New Year', '1231 23:59:59', '0101 00:00:01', '2025-12-31T23:00:01.000000Z'],
  ['a silence of months', '1001 12:00:00', '0301 12:00:00', '2026-03-01T11:00:00.000000Z'],
  ['the hour that repeats', '1026 02:50:00', '1026 02:10:00', '2025-10-26T01:10:00.000000Z'],
])('after carries the time across %s', (_, before, next, expected) => {
  const after = timeOf(line(before), BERLIN);
  expect(toIsoString(timeOf(line(next), { ...BERLIN, after }))).toBe(expected);
});

test('every pod of the next part is in the repeated hour', () => {
  const after = records(line('1026 02:50:00') + line('1026 02:10:00'), BERLIN)[1].timestamp;
  const text = ['a', 'b'].map((pod) => `[pod/${pod}/c] ${line('1026 02:20:00')}`).join('');
  const times = records(text, { ...BERLIN, after }).map(({ timestamp }) => toIsoString(timestamp));
  expect(times).toEqual(['2025-10-26T01:20:00.000000Z', '2025-10-26T01:20:00.000000Z']);
});

test('a dated after overrules year and referenceDate, and an undated one is ignored', () => {
  const yearAfter = (after) => timeOf(line('0412 08:00:01'), { year: 2019, referenceDate: 0, after }).year;
  const earlier = line('0412 08:00:00');
  expect([timeOf(earlier, BERLIN), timeOf(earlier), null].map(yearAfter)).toEqual([2025, 2019, 2019]);
});

test("the log's own evidence overrules a year that was itself only guessed", () => {
  const after = timeOf(line('0412 08:00:00'), { referenceDate: Date.UTC(2030, 5) });
  const [record] = records(`2024-04-12T08:00:01Z stderr F ${line('0412 08:00:01')}`, { after });
  expect([record.timestamp.year, record.timestamp.yearFrom, codes(record)]).toEqual([2024, 'envelope', []]);
});

test.each([new Date(), 1712916000000, '2024-04-12T10:00:00Z', {}])('after: %j says what it must be', (after) => {
  expect(() => parseKlog('', { after })).toThrow(/after must be a record's timestamp/);
});

test("a pod does not take another's zone from after", () => {
  const tokyo = '[pod/a/c] 2024-04-12T01:00:00Z I0412 10:00:00.000000       1 a.go:1] x';
  const late = '[pod/b/c] 2024-04-12T01:05:00Z I0412 01:00:01.000000       1 a.go:1] y';
  const [{ timestamp }] = parseKlog(late, { after: parseKlog(tokyo)[0].timestamp });
  expect(timestamp.epochMicros).toBe(Date.UTC(2024, 3, 12, 1, 0, 1) * 1000);
});
