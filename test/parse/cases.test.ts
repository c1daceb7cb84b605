import { expect, test } from 'vitest';
import { fieldText, isRecord, parseKlog, toDate } from '../../src/index.js';
import { clockOf, fixture, jsonLines } from '../helpers.js';
import { obeysAllLaws } from '../properties/laws.js';

function describeRecord(record) {
  const { severity, timestamp, pid, source, message, fields, trace } = record;
  return {
    ...{
      severity,
      pid,
      ...source,
      message,
      time: clockOf(timestamp),
      year: timestamp.year,
      utc: toDate(timestamp)?.toISOString(),
    },
    ...{ traceName: trace?.name, traceTotalMs: trace?.durationMs, traceSteps: trace?.steps.length },
    fields: Object.fromEntries(Object.keys(fields).map((key) => [key, fieldText(record, key)])),
  };
}

test.each(['cases.jsonl', 'mixed.jsonl', 'pastes.jsonl', 'more-pastes.jsonl'].flatMap(jsonLines))(
  '$id: $why',
  ({ input, expect: expected, foreign = [] }) => {
    const entries = parseKlog(input);
    expect(entries.filter(isRecord).map(describeRecord)).toMatchObject(expected);
    for (const line of foreign) expect(entries.find(({ message }) => message.includes(line)).kind).toBe('text');
    obeysAllLaws(input, [1]);
  },
);

test.each(Object.entries(JSON.parse(fixture('captures/truth.json'))))(
  '%s has the records that grep counts',
  (name, truth) => {
    const entries = parseKlog(fixture(`captures/${name}`));
    expect(entries.filter(isRecord)).toHaveLength(truth.records);
    expect(entries.filter(({ trace }) => trace)).toHaveLength(truth.traces);
    expect(entries.filter(({ kind, format }) => kind === 'text' && format !== 'blank')).toHaveLength(
      truth.foreignLines,
    );
  },
);
