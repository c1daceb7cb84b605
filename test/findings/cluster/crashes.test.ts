import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { crashes } from '../../../src/findings/cluster/index.js';
import { parseKlog, run } from '../../../src/index.js';
import { HEADER, lines } from '../../helpers.js';
import { assertReducerLaws } from '../../properties/reducer-laws.js';
import { scaledRuns } from '../../runs.js';

const ERROR = `E${HEADER.slice(1)}`;
const crashesIn = (...texts) => run(parseKlog(lines(...texts)), crashes());
const stack = (goroutine, ...names) => [
  `goroutine ${goroutine} [running]:`,
  ...names.flatMap((name) => [`${name}(0x1, {0x2, 0x3})`, '\t/src/a.go:1 +0x1']),
];

test.each([
  ['boom', 'boom'],
  ['boom (again)', 'boom (again)'],
  ['the cart (a) is full (really)', 'the cart (a) is full (really)'],
  ['42 (42)', '42'],
  ['"a (b" (runtime error: a (b))', 'runtime error: a (b)'],
  ['(*shop.Error)(0xc000100) (no cart)', 'no cart'],
  ['&errors.errorString{s:"one\\ntwo"} (one\ntwo)', 'one'],
])('the observed panic %j has the message %j', (value, message) => {
  expect(crashesIn(`${ERROR}Observed a panic: ${value}`)).toMatchObject([{ kind: 'recovered', message }]);
});

test('a signal is a panic, whose goroutine may have more in its title', () => {
  expect(
    crashesIn(
      'SIGABRT: abort',
      'PC=0x46 m=0',
      '',
      'goroutine 1 gp=0xc0000061c0 m=0 mp=0x1 [syscall]:',
      'main.F[...](...)',
    ),
  ).toMatchObject([{ kind: 'panic', message: 'SIGABRT: abort', origin: 'main.F[...]' }]);
});

test.each([
  [
    ['runtime/debug.Stack', 'a/vendor/k8s.io/klog.Fatal', 'github.com/golang/glog.Fatalf', 'shop/runtime.Run'],
    'shop/runtime.Run',
  ],
  [['main.deferred', 'panic', 'main.first', 'panic', 'runtime.panicmem', 'main.second', 'main.main'], 'main.second'],
  [['k8s.io/klog/v2/internal/dbg.Stacks', 'shop/internal/cart.Add'], 'shop/internal/cart.Add'],
  [['main.deferred', 'panic', 'runtime.goexit'], null],
])('the origin of %j is %j', (names, origin) => {
  const text = [
    'panic: boom',
    '',
    ...stack(1, ...names),
    'created by main.start',
    '',
    ...stack(2, 'panic', 'main.other'),
  ];
  expect(crashesIn(...text)).toMatchObject([{ origin }]);
});

test("another pod's record in the middle of a panic takes nothing from it", () => {
  const [first, ...rest] = ['panic: boom', ...stack(1, 'main.main')].map((line) => `[pod/a/c] ${line}`);
  expect(crashesIn(first, `[pod/b/c] ${HEADER}fine`, ...rest)).toMatchObject([{ origin: 'main.main' }]);
});

test('a panic that is thrown again is one crash, even if the stacks are text entries', () => {
  const text = lines(
    `${ERROR}Observed a panic: boom`,
    ...stack(7, 'main.f'),
    'panic: boom [recovered]',
    ...stack(7, 'main.f'),
  );
  expect(run(parseKlog(text, { multiline: 'strict' }), crashes())).toMatchObject([{ kind: 'panic', count: 1 }]);
});

test.each([
  [`${ERROR}"Leaderelection lost/stopped"`, ['Leaderelection lost/stopped']],
  [`${HEADER}leaderelection lost`, []],
  [`${ERROR}"command failed" err="one\\ntwo"`, ['one']],
  [`${ERROR}"Observed a panic in a test"`, []],
])('%s gives %j', (line, messages) => expect(crashesIn(line).map(({ message }) => message)).toEqual(messages));

const events = fc.array(
  fc.record({
    kind: fc.constantFrom('recovered', 'recovered', 'panic', 'exit'),
    goroutine: fc.nat(1),
    name: fc.constantFrom('a', 'b'),
  }),
  { maxLength: 12, size: 'max' },
);
function toEntries(list) {
  const write = ({ kind, goroutine, name }, index) => {
    const header = ERROR.replace(':00.', `:${10 + index}.`);
    if (kind === 'exit') return [`${header}"command failed" err="${name}"`];
    return [kind === 'panic' ? `panic: ${name}` : `${header}Observed a panic: ${name}`, ...stack(goroutine, 'main.f')];
  };
  return parseKlog(lines(...list.flatMap(write)));
}

test('a panic drops the latest recovered crashes of its goroutine, and ties go to the first seen', () => {
  fc.assert(
    fc.property(events, (list) => {
      const kept = [];
      for (const event of list) {
        while (event.kind === 'panic' && kept.at(-1)?.kind === 'recovered' && kept.at(-1).goroutine === event.goroutine)
          kept.pop();
        kept.push(event);
      }
      const counts = new Map();
      for (const { kind, name } of kept) counts.set(`${kind} ${name}`, (counts.get(`${kind} ${name}`) ?? 0) + 1);
      const found = run(toEntries(list), crashes()).map(({ kind, message, count }) => [`${kind} ${message}`, count]);
      expect(found).toEqual([...counts].sort((a, b) => b[1] - a[1]));
    }),
  );
});

test('any two cuts of a log of crashes give the result of the whole', () => {
  const { init, step, merge, finish } = crashes();
  fc.assert(
    fc.property(events.map(toEntries), fc.nat(), (entries, cut) => {
      const whole = run(entries, crashes());
      const first = cut % (entries.length + 1);
      for (let second = first; second <= entries.length; second++) {
        const parts = [entries.slice(0, first), entries.slice(first, second), entries.slice(second)];
        const [x, y, z] = parts.map((part) => part.reduce(step, init()));
        expect([finish(merge(merge(x, y), z)), finish(merge(x, merge(y, z)))]).toEqual([whole, whole]);
      }
    }),
    scaledRuns(60),
  );
  assertReducerLaws(crashes(), events.map(toEntries));
});

describe('an Error: line', () => {
  const at = (second, body, pid = 1, severity = 'I') => `${severity}0412 10:00:${second}00000 ${pid} a.go:1] ${body}`;

  test.each([
    ['within a second of one pid is quoted', [at('10.0', 'a'), 'Error: x', at('10.9', 'b')], []],
    ['between two pids is an exit', [at('10.0', 'a'), 'Error: x', at('10.9', 'b', 2)], ['exit']],
    ['before a silence is an exit', [at('10.0', 'a'), 'Error: x', at('11.1', 'b')], ['exit']],
    ['before the same death is its twin', [at('10.0', 'a'), 'Error: x', at('30.0', 'ended: x', 1, 'F')], ['fatal']],
    ['before another death is not', [at('10.0', 'a'), 'Error: x', at('30.0', 'no cart', 1, 'F')], ['exit', 'fatal']],
    ['in a log of its own is an exit', ['Error: x'], ['exit']],
  ])('%s', (_, texts, kinds) => {
    expect(crashesIn(...texts).map(({ kind }) => kind)).toEqual(kinds);
    assertReducerLaws(crashes(), fc.constant(parseKlog(lines(...texts, ...texts), { multiline: 'strict' })));
  });
});

test('the line before a stack overflow is no second panic', () => {
  expect(
    crashesIn('runtime: goroutine stack exceeds 1000000000-byte limit', 'fatal error: stack overflow'),
  ).toMatchObject([{ message: 'stack overflow', count: 1 }]);
});
