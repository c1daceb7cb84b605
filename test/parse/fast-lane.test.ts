import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogText } from '../../src/fast-check/index.js';
import { createParser } from '../../src/index.js';
import { fixture, HEADER } from '../helpers.js';
import { linesOf } from '../properties/wrappers.js';
import { scaledRuns } from '../runs.js';

const iso = (tick) => `2024-04-12T10:0${tick % 3}:00.${String(tick).repeat(1 + (tick % 2))}`;
const FRONTS = [
  () => '',
  (tick) => `${iso(tick)}Z stderr F `,
  (tick) => `${iso(tick)}+02:00 stdout F `,
  (tick) => `${iso(tick)}Z stderr P `,
  (tick) => `${iso(tick)}Z `,
  (tick) => `${iso(tick)}Z name | `,
  (tick) => `${iso(tick)}+00:00 node-a kubelet[812]: `,
  (tick) => `${iso(tick)}${tick % 2 ? 'Z' : '+00:00'} node-a kernel: `,
  (tick) => `Apr 12 10:00:0${tick % 10} node-a kubelet[812]: `,
  (tick) => `Apr 12 10:00:0${tick % 10} node-a kubelet[813]: `,
];
const ODD_LINES = [`${HEADER}a#011b`, `${HEADER}cr\r`, `${HEADER.replaceAll(' ', '\u00a0')}pasted`, 'panic: boom', ''];
const CAPTURE = linesOf(fixture('captures/kube-apiserver-1.34-v2.log'));

function parse(chunks, options) {
  const parser = createParser(options);
  return [...chunks.flatMap(parser.push), ...parser.end()];
}

// The lane needs to see the line after a record, so a log that comes line by line takes the general path.
test('the fast lane gives the entries of the general path, in any envelopes', () => {
  const logs = fc.oneof(
    klogText({ damaged: true }).map(linesOf),
    fc.nat(CAPTURE.length).map((start) => CAPTURE.slice(start, start + 80)),
  );
  const front = fc.constantFrom(...FRONTS);
  const changes = fc.array(fc.tuple(fc.nat(80), front, fc.option(fc.constantFrom(...ODD_LINES))), { maxLength: 6 });
  const options = fc.constantFrom({}, { year: 2024 }, { maxEntryLength: 300 }, { multiline: 'strict' });
  fc.assert(
    fc.property(logs, front, changes, options, (log, usual, changed, given) => {
      const wrapped = log.map((line, index) => `${usual(index)}${line}\n`);
      for (const [index, other, line] of changed)
        wrapped[index % log.length] = `${other(index)}${line ?? log[index % log.length]}\n`;
      expect(parse([wrapped.join('')], given)).toEqual(parse(wrapped.filter(Boolean), given));
    }),
    scaledRuns(400),
  );
});

test("rsyslog's tabs are restored in a run of records", () => {
  const text = ['m', 'a#011b', 'm', 'm']
    .map((body) => `Apr 12 10:00:00 node-a kubelet[812]: ${HEADER}${body}\n`)
    .join('');
  expect(parse([text], {}).map(({ message }) => message)).toEqual(['m', 'a\tb', 'm', 'm']);
});
