import { expect, test } from 'vitest';
import { codes, HEADER, lines, messages, parseBody, records } from '../helpers.js';

const HEAD = 'Trace[7]: "Get" verb:GET (12-Apr-2024 09:59:59.000) (total time: 1000ms):';
const END = 'Trace[7]: [1.0005s] [1.0005s] END';
const SPAN = 'Trace[7]: ["s" 5ms (09:59:59.995)';

test('a trace has its first line for a message, and the exact total', () => {
  expect(parseBody(`${HEAD}\n${END}`)).toMatchObject({
    format: 'printf',
    message: HEAD,
    fields: {},
    trace: { id: '7', durationMs: 1000.5 },
    diagnostics: [],
  });
});

test('a trace without its END keeps what it has', () => {
  const record = parseBody(`${HEAD}\nTrace[7]: ---"a" -1ms (09:59:59.005)`);
  expect([codes(record), record.trace.durationMs, record.trace.steps[0].durationMs]).toEqual([
    ['incomplete-trace'],
    1000,
    -1,
  ]);
});

test('a damaged step is reported and the others are kept', () => {
  const record = parseBody([HEAD, 'Trace[7]: ---"cut', `${SPAN}]`, END].join('\n'));
  expect([codes(record), record.trace.steps.map(({ name }) => name)]).toEqual([['malformed-trace'], ['s']]);
});

test('a cut first line leaves a printf record', () => {
  const record = parseBody(HEAD.slice(0, 40));
  expect([record.trace, record.message, codes(record)]).toEqual([null, HEAD.slice(0, 40), ['malformed-trace']]);
});

test('spans deeper than 64 go in at the last level', () => {
  const record = parseBody([HEAD, ...Array(70).fill(SPAN), END].join('\n'));
  let [steps, depth] = [record.trace.steps, 1];
  for (; steps.length === 1; depth++) steps = steps[0].steps;
  expect([depth, steps.length, codes(record)]).toEqual([64, 7, ['nesting-too-deep']]);
});

test('an ended trace takes nothing more', () => {
  expect(messages(lines(HEADER + HEAD, END, 'more'))).toEqual([
    ['record', HEAD],
    ['text', 'more'],
  ]);
});

test('the 2017 form survives collapsing', () => {
  const block = 'Trace "n" (started 2017-04-12 09:59:59 +0000 UTC): [1ms] [1ms] a b [3ms] [2ms] c "n" [1s] [997ms] END';
  const [{ trace, diagnostics }] = records(`I0412 10:00:00.000001 1 a.go:1] ${block}`);
  expect([trace.durationMs, trace.steps.map(({ name }) => name), diagnostics]).toEqual([1000, ['a b', 'c'], []]);
});
