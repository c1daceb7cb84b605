import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold } from '../../src/index.js';
import { formatTriage, isEvidence, triage } from '../../src/triage/index.js';
import { assertReducerLaws } from '../properties/reducer-laws.js';
import { scaledRuns } from '../runs.js';
import { at, every, failing, inOrder, named, panic, podFailing, refused, repeated, triageOf, zap } from './logs.js';

const NAMES = { host: '10.0.0.7', port: 2379, word: 'shelf' };

/** Each writes the lines of one observation. */
const FAILURES = [
  (second, { host, port }) => [failing(second, refused(`${host}:${port}`))],
  (second, { host }) => [failing(second, `Get "https://${host}:9/api/v1/pods": context deadline exceeded`)],
  (second, { word }) => [failing(second, `pods is forbidden: User "${word}" cannot list resource "pods"`)],
  (second, { word }) => [
    failing(second, `${'a long step: '.repeat(30)}secret "${word}" not found; ${'x '.repeat(90)}`),
  ],
  (second, { word }) => [failing(second, `secret "${word}-${Math.floor(second) % 3}" not found`)],
  (second, { word }) => [failing(second, `cannot stock: the ${word} is full`)],
  (second) => [failing(second, 'etcdserver: request timed out')],
  (second) => [failing(second, 'http: Handler timeout')],
  (second) => [failing(second, 'write: broken pipe')],
  (second, { word }) => [podFailing(second, `shop/${word}-0`, 'ErrImagePull', `pull access denied for ${word}`)],
  (second, { word }) => [zap(second, 'error', 'cannot save', { error: `open /var/${word}: permission denied` })],
  (_, { host }) => [`[ERROR] plugin/errors: read udp 10.1.1.1:5->${host}:53: i/o timeout`],
];
const OTHERS = [
  (second) => [at(second, 'synced')],
  (second) => [at(second, 'Version: v1.34.3')],
  (second) => [at(second, 'Shutting down')],
];
const DEATHS = [
  (second, { word }) => [at(second, `no ${word} is left`, 'F')],
  (second) => [at(second, '"leaderelection lost"', 'E')],
  (second, { host, port }) => [at(second, refused(`${host}:${port}`), 'F')],
  (second, { word }) => [at(second, 'loading'), `Error: no ${word} is set`],
  (second) => [at(second, 'loading'), ...panic()],
];

/** Runs of one kind of line, with pauses between them. */
const historyOf = (writers) =>
  fc.array(
    fc.record({
      write: fc.constantFrom(...writers),
      pauseS: fc.constantFrom(1, 4, 40, 400),
      stepS: fc.constantFrom(1, 12, 30),
      times: fc.constantFrom(1, 1, 3, 8),
    }),
    { maxLength: 6, size: 'max' },
  );
const bundleOf = (writers) => fc.record({ a: historyOf(writers), b: historyOf(writers), c: historyOf(writers) });
const BUNDLE = bundleOf([...FAILURES, ...OTHERS, ...DEATHS]);

/** A list of lines for each observation. No two logs write in the same millisecond, so none is a copy of another. */
function write(history, index, names = NAMES) {
  let second = (index + 1) / 10;
  return history.flatMap(({ write, pauseS, stepS, times }) =>
    Array.from({ length: times }, (_, turn) => write((second += turn === 0 ? pauseS : stepS), names)),
  );
}
const logsOf = (bundle, names?) =>
  Object.fromEntries(
    Object.entries(bundle).map(([name, history], index) => [`${name}.log`, write(history, index, names).flat()]),
  );
const verdicts = ({ problems }) =>
  problems.map(({ id, count, causedBy, ongoing, episodes }) => ({ id, count, causedBy, ongoing, episodes }));

test('triage obeys the reducer laws', () => {
  assertReducerLaws(
    triage(),
    BUNDLE.map((bundle) => named(logsOf(bundle))),
  );
});

test('cutting a log into rotated files changes no problem, and nor does the order of the logs', () => {
  fc.assert(
    fc.property(BUNDLE, fc.nat(), fc.nat(), (bundle, firstCut, secondCut) => {
      const { 'a.log': whole, ...others } = logsOf(bundle);
      const [i, j] = [firstCut, secondCut].map((cut) => cut % (whole.length + 1)).sort((x, y) => x - y);
      const parts = { 'a.log': whole.slice(j), 'a.log.1': whole.slice(i, j), 'a.log.2.gz': whole.slice(0, i) };
      // Whether a line is part of a panic or of a message shows only in the lines before it, which another file hides.
      fc.pre([i, j].every((cut) => !/^(?:$|goroutine|main\.)/.test(whole[cut] ?? 'end')));
      const expected = triageOf({ 'a.log': whole, ...others });
      expect(triageOf({ ...others, 'a.log': whole })).toEqual(expected);
      expect(verdicts(triageOf({ ...others, ...parts }))).toEqual(verdicts(expected));
    }),
    scaledRuns(40),
  );
});

test('adding a healthy log removes no problem, and hides no death', () => {
  fc.assert(
    fc.property(BUNDLE, fc.nat(3000), fc.nat(3000), (bundle, startS, lengthS) => {
      const healthy = [
        at(startS, 'Version: v1.34.3'),
        ...repeated(refused('10.0.0.7:2379'), startS + 1, startS + 4, 1),
        at(startS + 100 + lengthS, 'Shutting down'),
      ];
      const idsOf = (logs) => triageOf(logs).problems.flatMap(({ id, foldedIds }) => [id, ...foldedIds]);
      const logs = logsOf(bundle);
      expect(idsOf({ ...logs, 'healthy.log': healthy })).toEqual(expect.arrayContaining(idsOf(logs)));
    }),
    scaledRuns(40),
  );
});

test('other addresses, ports and names give the same verdicts', () => {
  const names = fc.record({
    host: fc.ipV4(),
    port: fc.integer({ min: 100, max: 65_535 }),
    word: fc.constantFrom('ledger', 'till', 'zone'),
  });
  const shape = ({ problems }) =>
    problems.map(({ kind, count, episodes, causedBy }) => JSON.stringify([kind, count, episodes, causedBy === null]));
  fc.assert(
    fc.property(BUNDLE, names, (bundle, other) => {
      expect(shape(triageOf(logsOf(bundle, other)))).toEqual(shape(triageOf(logsOf(bundle))));
    }),
    scaledRuns(40),
  );
});

test('a cause stands before its effects, and ids are distinct', () => {
  fc.assert(
    fc.property(BUNDLE, (bundle) => {
      const { problems, suspects, brief } = triageOf(logsOf(bundle));
      const ids = [...problems, ...brief].map(({ id }) => id);
      expect(new Set(ids).size).toBe(ids.length);
      expect(suspects).toEqual(brief.slice(0, Math.min(3, suspects.length)));
      problems.forEach(({ causedBy }, index) => expect([null, ...ids.slice(0, index)]).toContain(causedBy));
    }),
    scaledRuns(40),
  );
});

test('a chain stands in its order, however loud and long its effects are', () => {
  fc.assert(
    fc.property(fc.integer({ min: 70, max: 900 }), fc.integer({ min: 1, max: 10 }), (lengthS, stepS) => {
      const { problems } = triageOf({
        api: [
          at(0, 'Serving securely on [::]:8443'),
          ...repeated(refused('10.0.0.7:4700'), 100, 120),
          at(121, `no store: ${refused('10.0.0.7:4700')}`, 'F'),
        ],
        client: [at(0, 'up'), ...repeated(refused('10.0.0.5:8443'), 125, 125 + lengthS, stepS)],
      });
      const [store, server] = problems;
      expect([store.subject, server.subject, server.causedBy]).toEqual(['10.0.0.7:4700', '10.0.0.5:8443', store.id]);
    }),
    scaledRuns(20),
  );
});

test('a flood of other failures evicts nothing that is established, and does not fill the state', () => {
  fc.assert(
    fc.property(BUNDLE, fc.integer({ min: 1, max: 3 }), (bundle, repeats) => {
      const secret = (second) => failing(second, `secret "s${Math.floor(second / repeats)}" not found`);
      const logs = logsOf(bundle);
      const reducer = triage();
      const state = fold(named({ ...logs, flood: every(1, 1, 6000 * repeats, secret) }), reducer);
      expect(JSON.stringify(state).length).toBeLessThan(10e6);
      const idsOf = ({ problems }) => problems.map(({ id }) => id);
      expect(idsOf(reducer.finish(state))).toEqual(expect.arrayContaining(idsOf(triageOf(logs))));
    }),
    scaledRuns(3),
  );
});

test('a fault that begins in a flood is not lost in it', () => {
  const flood = every(0.025, 0, 500, (second) => failing(second, `secret "s${second}" not found`));
  const { problems } = triageOf({ a: inOrder(flood, repeated(refused('10.0.0.7:443'), 400, 495)) });
  expect(problems).toMatchObject([{ subject: '10.0.0.7:443', count: 20 }]);
});

test('every count is the number of entries that are evidence', () => {
  fc.assert(
    fc.property(bundleOf([...FAILURES, ...OTHERS]), (bundle) => {
      const inputs = named(logsOf(bundle));
      const { problems, brief } = triageOf(logsOf(bundle));
      for (const problem of [...problems, ...brief]) {
        expect(inputs.filter(({ entry }) => isEvidence(entry, problem))).toHaveLength(problem.count);
        expect(problem.logs.reduce((sum, { count }) => sum + count, 0)).toBe(problem.count);
      }
    }),
    scaledRuns(40),
  );
});

test("a title's subject and reason are in its sample, which is evidence, and the report has at most 60 lines", () => {
  fc.assert(
    fc.property(BUNDLE, (bundle) => {
      const result = triageOf(logsOf(bundle));
      for (const problem of [...result.problems, ...result.brief]) {
        const { title, kind, subject, reasons, sample } = problem;
        const isInBoth = (text) =>
          text.split(/ ?<\*> ?| /).every((word) => [title, sample.entry.raw].every((one) => one.includes(word)));
        expect(title.length).toBeLessThanOrEqual(200);
        expect(kind === 'crash' || isInBoth(subject ?? ''), title).toBe(true);
        expect(
          reasons.some(({ key }) => isInBoth(key)),
          title,
        ).toBe(true);
        expect(isEvidence(sample.entry, problem)).toBe(true);
      }
      expect(formatTriage(result).split('\n').length).toBeLessThanOrEqual(60);
    }),
    scaledRuns(40),
  );
});
