import { describe, expect, test } from 'vitest';
import { isRecord, parseKlog, run } from '../../src/index.js';
import { createRandom } from '../random.js';
import { CASES, checkFindings, hostileWording, READERS, REDUCERS } from './wordings.js';

function resultOf({ call, args = [] }, text) {
  const entries = parseKlog(text);
  return call in READERS ? entries.filter(isRecord).map(READERS[call]) : run(entries, REDUCERS[call](...args));
}

/** As `--logging-format=json` writes it: only an error has no `v`, and a reference is an object. */
function toJsonLine({ kind, raw, severity, timestamp, source, message, fields }) {
  if (kind === 'text') return raw;
  const { month, day, hour, minute, second, microsecond } = timestamp;
  const toReference = (text) =>
    Object.fromEntries(
      text
        .split('/')
        .reverse()
        .map((part, at) => [at ? 'namespace' : 'name', part]),
    );
  const references = ['pod', 'object'].filter((key) => fields[key]).map((key) => [key, toReference(fields[key])]);
  return `${JSON.stringify({
    ts: Date.UTC(2026, month - 1, day, hour, minute, second) + microsecond / 1000,
    caller: `${source.file}:${source.line}`,
    msg: message,
    ...((severity === 'info' || severity === 'warning') && { v: 0 }),
    ...fields,
    ...Object.fromEntries(references),
  })}\n`;
}

/** These depend on what JSON does not write: a warning, a fatal, or a line that joins the record before it. */
const TEXT_ONLY =
  /^(?:cause-where|cause-nested|crash-fatal|crash-bare-error|traces-of-clients|failure-(?:network|api)|one-death|error-line|panic-takes)/;

describe.each(CASES)('$id', (example) => {
  const expected = { result: example.expect };
  test(example.why, () => expect({ result: resultOf(example, example.input) }).toMatchObject(expected));

  if (TEXT_ONLY.test(example.id)) return;
  test('in JSON too', () => {
    const json = parseKlog(example.input).map(toJsonLine).join('');
    expect({ result: resultOf(example, json) }).toMatchObject(expected);
  });
});

test('hostile wordings throw nothing, and give plain JSON', () => {
  const random = createRandom(1);
  expect(() => {
    for (let round = 0; round < 400; round++) checkFindings([hostileWording(random)(2000)]);
  }).not.toThrow();
});
