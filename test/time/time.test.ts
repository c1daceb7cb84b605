import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { createParser, elapsedMs, toIsoString } from '../../src/index.js';
import { codes, records } from '../helpers.js';

const log = (...times) => times.map((time) => `I${time}.000000       1 a.go:1] m\n`).join('');
const trace = (time, start) =>
  `I${time}.000000       1 a.go:1] Trace[1]: "t" (${start}.000) (total time: 1000ms):\nTrace[1]: [1s] [1s] END\n`;
const instants = (text, options?) =>
  records(text, options).map(({ timestamp }) => toIsoString(timestamp)?.slice(0, 19) ?? null);
const sources = (text, options?) =>
  records(text, options).map(({ timestamp }) => `${timestamp.yearFrom} ${timestamp.zoneFrom}`);

describe('the year', () => {
  test('is never invented', () => expect(instants(log('0412 10:00:00'))).toEqual([null]));

  test('rolls over at New Year, and back for a late line', () => {
    const years = records(log('1231 23:59:59', '0101 00:00:01', '1231 23:59:59'), { year: 2023 }).map(
      ({ timestamp }) => timestamp.year,
    );
    expect(years).toEqual([2023, 2024, 2023]);
  });

  test('of a Trace dates the records before it, but only when the whole log is at hand', () => {
    const text = log('1231 23:59:00') + trace('0101 00:00:05', '01-Jan-2025 00:00:04');
    expect(instants(text)).toEqual(['2024-12-31T23:59:00', '2025-01-01T00:00:05']);
    expect(sources(text)).toEqual(['trace assumed', 'trace assumed']);
    expect(
      createParser()
        .push(text)
        .map(({ timestamp }) => timestamp.year),
    ).toEqual([null, 2025]);
  });

  test('of the option wins over the log, which reports the conflict', () => {
    const [record] = records(trace('0412 10:00:01', '12-Apr-2024 10:00:00'), { year: 2026 });
    expect([record.timestamp.year, record.trace.start.year, codes(record)]).toEqual([2026, 2024, ['year-conflict']]);
  });

  test('from referenceDate is the latest that is at most a day ahead', () => {
    const referenceDate = new Date('2026-04-12T00:00:00Z');
    expect(
      ['0412 23:00:00', '0413 01:00:00', '0229 10:00:00'].map(
        (time) => records(log(time), { referenceDate })[0].timestamp.year,
      ),
    ).toEqual([2026, 2025, 2024]);
  });

  test('from referenceDate gives way to evidence, and so does its verdict on 29 February', () => {
    const text = log('0228 10:00:00', '0229 10:00:00') + trace('0301 10:00:01', '01-Mar-2024 10:00:00');
    expect(
      records(text, { referenceDate: Date.UTC(2026, 5) }).map((record) => [record.timestamp.year, codes(record)]),
    ).toEqual(Array(3).fill([2024, []]));
  });

  test('that lacks 29 February leaves that record undated', () => {
    const found = records(log('0228 10:00:00', '0229 10:00:00', '0301 10:00:00'), { year: 2023 });
    expect(found.map((record) => [record.timestamp.year, codes(record)])).toEqual([
      [2023, []],
      [null, ['invalid-date']],
      [2023, []],
    ]);
  });

  test.each([
    [2000, '2000-02-29T10:00:00'],
    [2100, null],
    [2400, '2400-02-29T10:00:00'],
  ])('29 February %d is %s', (year, instant) => expect(instants(log('0229 10:00:00'), { year })).toEqual([instant]));

  test('has four digits or is unknown, in whatever order the dates come', () => {
    const found = records(log('0101 10:00:00', '0501 10:00:00', '0901 10:00:00').repeat(2), { year: 9999 });
    expect(found.map((record) => record.timestamp.year ?? codes(record)[0])).toEqual([
      9999,
      9999,
      9999,
      'invalid-date',
      9999,
      9999,
    ]);
  });

  test('may come from a Date of another realm', () => {
    const referenceDate = runInNewContext('new Date("2024-06-01")');
    expect(instants(log('0412 10:00:00'), { referenceDate })).toEqual(['2024-04-12T10:00:00']);
  });

  test.each([
    ['Logs begin at Tue 2021-02-02 08:00:00 UTC, end at Sat 2022-01-01 00:10:00 UTC', '2021-12-20T10:00:00'],
    ['Journal begins at Wed 2021-12-01 08:00:00 CET, ends at Sat 2022-10-01 00:10:00 CEST', '2021-12-20T10:00:00'],
    ['Logs begin at Sun 2020-02-02 08:00:00 UTC, end at Sat 2022-01-01 00:10:00 UTC', null],
  ])("is fixed by journalctl's %j if only one fits", (preamble, instant) => {
    expect(instants(`-- ${preamble}. --\nDec 20 10:00:00 n k[1]: ${log('1220 10:00:00')}`)).toEqual([instant]);
  });
});

describe('the zone', () => {
  test('follows the clocks through a repeated hour that comes before the evidence of the year', () => {
    const text = log('1103 01:50:00', '1103 01:10:00') + trace('1103 03:00:01', '03-Nov-2024 03:00:00');
    expect(instants(text, { timeZone: 'America/New_York' }).slice(0, 2)).toEqual([
      '2024-11-03T05:50:00',
      '2024-11-03T06:10:00',
    ]);
  });

  test.each([
    ['UTC', '10:00'],
    ['+05:45', '04:15'],
    ['-0800', '18:00'],
    ['Europe/Berlin', '08:00'],
  ])('may be %s', (timeZone, clock) => {
    expect(instants(log('0412 10:00:00'), { year: 2024, timeZone })).toEqual([`2024-04-12T${clock}:00`]);
  });

  test('follows the clocks through a repeated hour', () => {
    const text = log(
      '1103 01:30:00',
      '1103 01:59:59',
      '1103 01:59:58',
      '1103 01:00:01',
      '1103 01:45:00',
      '1103 02:00:00',
    );
    const clocks = instants(text, { year: 2024, timeZone: 'America/New_York' }).map((instant) => instant.slice(11));
    expect(clocks).toEqual(['05:30:00', '05:59:59', '05:59:58', '06:00:01', '06:45:00', '07:00:00']);
  });

  test('follows the clocks over a skipped hour', () => {
    expect(instants(log('0310 01:59:59', '0310 03:00:00'), { year: 2024, timeZone: 'America/New_York' })).toEqual([
      '2024-03-10T06:59:59',
      '2024-03-10T07:00:00',
    ]);
  });

  test("uses an envelope's time to place a record in the repeated hour", () => {
    expect(instants(`2024-11-03T06:30:00Z ${log('1103 01:30:00')}`, { timeZone: 'America/New_York' })).toEqual([
      '2024-11-03T06:30:00',
    ]);
  });

  test("comes from an envelope, for its writer's earlier records and Trace starts too", () => {
    const late = trace('0412 09:00:01', '12-Apr-2024 09:00:00').replace(/^(?=.)/gm, '2024-04-12T03:50:00Z ');
    const text = `${late}2024-04-12T04:30:00.2Z ${log('0412 10:00:00')}`;
    expect(instants(text)).toEqual(['2024-04-12T03:30:01', '2024-04-12T04:30:00']);
    expect(toIsoString(records(text)[0].trace.start)).toBe('2024-04-12T03:30:00.000000Z');
    expect(sources(text)).toEqual(['envelope envelope', 'envelope envelope']);
  });

  test('is assumed from the point where an old log proves to have been printed all at once', () => {
    const text = ['09:00:00', '09:40:00', '10:00:00', '11:00:00']
      .map((clock) => `2024-04-12T12:00:00Z ${log(`0412 ${clock}`)}`)
      .join('');
    expect(instants(text).slice(1)).toEqual(['2024-04-12T09:40:00', '2024-04-12T10:00:00', '2024-04-12T11:00:00']);
  });

  test('holds for a line that was collected late', () => {
    const text = `2024-04-12T01:00:00Z ${log('0412 10:00:00')}2024-04-12T01:21:00Z ${log('0412 10:01:00')}`;
    expect(instants(text)).toEqual(['2024-04-12T01:00:00', '2024-04-12T01:01:00']);
  });

  test('is assumed when the gap to the envelope is no real offset', () => {
    expect(sources(`2024-04-12T10:20:00Z ${log('0412 10:00:00')}`)).toEqual(['envelope assumed']);
  });
});

test.each([
  ['1231 23:59:59', '0101 00:00:01', 2000],
  ['0101 00:00:01', '1231 23:59:59', -2000],
  ['0228 12:00:00', '0301 12:00:00', 86_400_000],
  ['0229 12:00:00', '0301 12:00:00', 86_400_000],
])('elapsedMs from an undated %s to %s is %d', (from, to, expected) => {
  expect(elapsedMs(...records(log(from, to)).map(({ timestamp }) => timestamp))).toBe(expected);
});
