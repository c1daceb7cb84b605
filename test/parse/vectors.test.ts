import { describe, expect, test } from 'vitest';
import { formatKlog, tokenize } from '../../src/index.js';
import { clockOf, jsonLines, records } from '../helpers.js';

/** The contract keeps an integer beyond 2^53 as text. */
function valueOf({ kind, value, raw }) {
  if (kind !== 'json') return value ?? raw;
  const guarded = raw.replace(/"(?:\\.|[^"\\])*"|[-\d][-+.\de]*/g, (part) =>
    /^-?\d+$/.test(part) && !Number.isSafeInteger(+part) ? `"${part}"` : part,
  );
  return JSON.parse(JSON.stringify(JSON.parse(guarded)));
}

const printed = (steps) =>
  steps.map(({ kind, name, fields, durationMs, clock, steps }) => ({
    kind,
    name,
    fields: Object.entries(fields).sort(),
    ms: Math.floor(durationMs),
    clock,
    steps: printed(steps),
  }));
const lastOfEachKey = (pairs) => [...new Map(pairs)].sort();
const given = (steps) =>
  steps.map((step) => ({ ...step, fields: lastOfEachKey(step.fields), steps: given(step.steps) }));

describe.each(['text', 'structured', 'trace'])('the %s vectors', (name) => {
  const vectors = jsonLines(`vectors/${name}.jsonl`).filter(({ ambiguous }) => !ambiguous);

  test.each(vectors)('$id gives the values that Go was given', ({ input, expect: call }) => {
    const [record, ...others] = records(input);
    const { severity, month, day, pid, file, line } = call;
    expect(others).toEqual([]);
    expect(record).toMatchObject({
      severity,
      timestamp: { month, day },
      pid,
      source: { file, line },
      format: call.structured ? 'structured' : 'printf',
    });
    expect(clockOf(record.timestamp)).toBe(call.time);
    expect(Object.entries(record.fields).sort()).toEqual(
      lastOfEachKey(call.fields.map(([key, field]) => [key, valueOf(field)])),
    );
    if (call.trace) {
      expect(record.trace).toMatchObject({
        id: call.trace.id,
        name: call.trace.name,
        durationMs: call.trace.totalNs / 1e6,
      });
      expect(Object.entries(record.trace.fields).sort()).toEqual(lastOfEachKey(call.trace.fields));
      expect(new Date(record.trace.start.epochMicros / 1000).toISOString()).toBe(`${call.trace.start}Z`);
      expect(printed(record.trace.steps)).toEqual(given(call.trace.steps));
    } else {
      expect(record.message).toBe(call.structured ? call.message : call.message.replace(/(\r?\n[ \t]*)+$/, ''));
      expect([...tokenize(input)].filter(({ kind }) => kind === 'key').map(({ text }) => text)).toEqual(
        call.fields.map(([key]) => key),
      );
    }
  });

  test('each keeps its fields and trace through formatKlog', () => {
    const kept = ({ severity, pid, source, fields, trace, message }) => ({
      severity,
      pid,
      source,
      fields,
      trace,
      message: trace ? null : message,
    });
    for (const { input } of vectors) {
      const [record] = records(input);
      expect(records(formatKlog(record)).map(kept)).toEqual([kept(record)]);
    }
  });
});
