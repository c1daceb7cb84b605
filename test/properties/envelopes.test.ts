import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogText } from '../../src/fast-check/index.js';
import { content, records } from '../helpers.js';
import { scaledRuns } from '../runs.js';
import { losesNothing, tokensCover } from './laws.js';
import { awsEvents, cri, docker, k0s, linesOf, row, wrap, WRAPPERS } from './wrappers.js';

const OPTIONS = { year: 2024, timeZone: 'UTC' };
const contents = (log) => records(log, OPTIONS).map(content);

function expectSameRecords(wrapped, log) {
  expect(contents(wrapped)).toEqual(contents(log));
  losesNothing(wrapped);
  tokensCover(wrapped);
}

test.each(Object.entries(WRAPPERS))('wrapping a log in %s changes no record', (name, wrapper) => {
  // A colour code that ends a coloured line is the envelope's by definition.
  const logs = klogText().filter((log) => !(/color|stern/.test(name) && /\[0m\r?\n|\r\n/.test(log)));
  // logcli trims each line.
  const kept = logs.filter((log) => !(name === 'logcli' && /^ /m.test(log)));
  fc.assert(
    fc.property(kept, (log) =>
      expectSameRecords(
        wrap(log, (line) => wrapper(line)),
        log,
      ),
    ),
    scaledRuns(40),
  );
});

test.each([
  ['CRI', (part, isLast) => cri(part, isLast ? 'F' : 'P')],
  ['Docker', (part, isLast) => docker(part, isLast ? '\n' : '')],
])('cutting lines into %s partials changes no record', (_, writePart) => {
  fc.assert(
    fc.property(klogText(), fc.integer({ min: 1, max: 60 }), (log, size) => {
      const inParts = (line) => {
        const parts = line.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [''];
        return parts.map((part, index) => writePart(part, index === parts.length - 1)).join('\n');
      };
      expectSameRecords(wrap(log, inParts), log);
    }),
  );
});

test.each([
  ['pods', (line, name) => `[pod/${name}/server] ${line}`],
  ['streams', (line, name) => cri(line, 'F', name === 'a' ? 'stdout' : 'stderr')],
  ['units', (line, name) => `Apr 12 10:00:00 node-a unit-${name}[1]: ${line}`],
  ['pods in rows', (line, name) => row(line, 'F', name)],
  ['k0s components', k0s],
  ['log streams', awsEvents],
  ['compose services', (line, name) => `service-${name}  | ${line}`],
])('interleaving the logs of two %s changes no record', (_, wrapper) => {
  fc.assert(
    fc.property(klogText(), klogText(), fc.infiniteStream(fc.boolean()), (a, b, turns) => {
      const [restOfA, restOfB] = [
        linesOf(wrap(a, (line) => wrapper(line, 'a'))),
        linesOf(wrap(b, (line) => wrapper(line, 'b'))),
      ];
      let mixed = '';
      while (restOfA.length + restOfB.length > 0) {
        mixed += `${(turns.next().value ? restOfA.shift() : restOfB.shift()) ?? restOfA.shift() ?? restOfB.shift()}\n`;
      }
      // A year follows the neighbouring record, whichever source that is from.
      const unordered = (list) =>
        list.map((record) => JSON.stringify({ ...record, timestamp: record.timestamp.microsecond })).sort();
      expect(unordered(contents(mixed))).toEqual(unordered([...contents(a), ...contents(b)]));
      losesNothing(mixed);
      tokensCover(mixed);
    }),
    scaledRuns(60),
  );
});
