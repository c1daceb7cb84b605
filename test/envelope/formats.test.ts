import { expect, test } from 'vitest';
import { HEADER, lines, messages, records } from '../helpers.js';
import { cri, docker } from '../properties/wrappers.js';

const NOTHING = {
  time: null,
  stream: null,
  namespace: null,
  writer: null,
  pod: null,
  container: null,
  host: null,
  program: null,
  prefix: null,
};
const TIME = '2024-04-12T10:00:00.000100000Z';

test.each([
  [`${TIME} stdout F `, { formats: ['cri'], time: TIME, stream: 'stdout' }],
  [`${TIME} stderr F:future `, { formats: ['cri'], time: TIME, stream: 'stderr' }],
  [
    'Apr 12 10:00:00 node-a kubelet[8]: ',
    { formats: ['journald'], time: 'Apr 12 10:00:00', host: 'node-a', program: 'kubelet' },
  ],
  ['Apr 12 10:00:00 kubelet[8]: ', { formats: ['journald'], time: 'Apr 12 10:00:00', program: 'kubelet' }],
  [
    'avril 12 10:00:00 node-a kubelet: ',
    { formats: ['journald'], time: 'avril 12 10:00:00', host: 'node-a', program: 'kubelet' },
  ],
  [
    '2024-04-12T12:00:00+0200 h k3s[8]: ',
    { formats: ['journald'], time: '2024-04-12T12:00:00+0200', host: 'h', program: 'k3s' },
  ],
  [`[pod/api-0/server] ${TIME} `, { formats: ['kubectl', 'timestamp'], time: TIME, pod: 'api-0', container: 'server' }],
  ['\x1b[32mcart-0\x1b[0m \x1b[36mserver\x1b[0m ', { formats: ['color', 'prefix'], prefix: 'cart-0 server ' }],
  [`job\tstep\t${TIME} \x1b[31m`, { formats: ['prefix', 'timestamp', 'color'], time: TIME, prefix: 'job\tstep\t' }],
])('reads the envelope %j', (prefix, facts) => {
  expect(records(`${prefix}${HEADER}m\n`).map(({ envelope, message }) => [envelope, message])).toEqual([
    [{ ...NOTHING, ...facts }, 'm'],
  ]);
});

test("reads Docker's envelope", () => {
  expect(records(docker(`${HEADER}a < b\r`))).toMatchObject([
    { message: 'a < b', envelope: { formats: ['docker'], stream: 'stderr', time: TIME } },
  ]);
});

test("a message's later line behind a timestamp is not mistaken for syslog", () => {
  expect(messages(lines(`${TIME} ${HEADER}ran`, `${TIME} exit status: 1`))).toEqual([
    ['record', 'ran\nexit status: 1'],
  ]);
});

test.each([
  `\x1b[36m${HEADER.trimEnd()}\x1b[0m m`,
  `\x1b[36m${HEADER}\x1b[0mm`,
  `\x1b[1m\x1b[36m${HEADER}m\x1b[0m\x1b[K`,
])('colour around the header of %j is the envelope', (line) => expect(messages(line)).toEqual([['record', 'm']]));

test('colour inside a message stays', () => {
  expect(messages(lines(`${HEADER}\x1b[1mbold\x1b[0m`, '\x1b[31mred\x1b[0m'))).toEqual([
    ['record', '\x1b[1mbold\x1b[0m\n\x1b[31mred\x1b[0m'],
  ]);
});

test('a partial line that never ends is still read', () => {
  expect(messages(lines(cri(`${HEADER}a`, 'P'), cri('b', 'P')))).toEqual([['record', 'ab']]);
});

test('a prefix may hold a clock that moves', () => {
  expect(messages(lines(`[10:00:01] ${HEADER}a`, '[10:00:02] b'))).toEqual([['record', 'a\nb']]);
});

test('indentation that has ended does not take the lines of a later record', () => {
  expect(messages(lines(`  ${HEADER}"a"`, `${HEADER}b`, '  more'))).toEqual([
    ['record', 'a'],
    ['record', 'b\n  more'],
  ]);
});

test('a Trace keeps its lines when only the first has a prefix', () => {
  const [{ trace }] = records(
    lines(
      `glog: ${HEADER}Trace[7]: "a" (12-Apr-2024 09:59:59.000) (total time: 1000ms):`,
      'Trace[7]: [1.0005s] [1.0005s] END',
    ),
  );
  expect(trace.durationMs).toBe(1000.5);
});

test('a second prefix is found behind a known one and an envelope', () => {
  const inJob = (line) => `job\t${TIME} ${line}`;
  expect(messages(lines(inJob(`${HEADER}a`), inJob(`api-1 | ${HEADER}b`), inJob('api-1 | c')))).toEqual([
    ['record', 'a'],
    ['record', 'b\nc'],
  ]);
});

test('a JSON record is found behind a prefix', () => {
  expect(records('api-1  | {"ts":5,"msg":"m","v":0}')).toMatchObject([
    { format: 'json', envelope: { prefix: 'api-1  | ' } },
  ]);
});

test('an indented header does not make its indentation part of the prefix for good', () => {
  const inApi = (...texts) => lines(...texts.map((text) => `api-1  | ${text}`));
  const block = [`${HEADER}"Failed" err=<`, '\ta', '\tb', ' >'];
  for (const before of [[`\t${HEADER}quoted`], [`${HEADER}"m"`, `\t${HEADER}quoted`]]) {
    expect(records(inApi(...before, ...block)).at(-1).fields).toEqual({ err: 'a\nb' });
  }
});

test.each([
  ["rsyslog's escaped tab", () => 'Apr 12 10:00:00 n kubelet[8]: ', '#011'],
  ['the moving prefix of short-monotonic', (index) => `[   12.34567${index}] n kubelet[8]: `, '\t'],
])('a block survives %s', (_, prefix, tab) => {
  const block = [`${HEADER}"m" out=<`, `${tab}a`, `${tab}b`, ' > n=1'].map((line, index) => prefix(index) + line);
  expect(records(lines(...block))[0].fields).toEqual({ out: 'a\nb', n: 1 });
});

test.each([
  `pod c {"level":"info","msg":"got ${HEADER}x"}`,
  `pod c level=info msg="${HEADER}x"`,
  `Trace[7]: ---"s" err:${HEADER}x`,
])('a header that %j quotes is text', (line) => expect(messages(line)).toEqual([['text', line]]));

test('an index behind a timestamp is not a syslog pid', () => {
  expect(messages(lines(`${TIME} ${HEADER}invalid:`, `${TIME} spec.containers[1]: Required`))).toEqual([
    ['record', 'invalid:\nspec.containers[1]: Required'],
  ]);
});

test("an outer time gives the year that journald's lacks", () => {
  expect(records(`${TIME} Apr 12 10:00:00 n kubelet[8]: ${HEADER}m`)[0].timestamp.year).toBe(2024);
});

test('a CR that ends a CRI part is data, unless all parts end in CRLF', () => {
  const parts = (first) =>
    lines(`2024-04-12T10:00:00Z stderr P ${HEADER}${first}`, '2024-04-12T10:00:00Z stderr F 100%');
  expect(records(parts('50%\r'))[0].message).toBe('50%\r100%');
  expect(records(parts('at ').replaceAll('\n', '\r\n'))[0].message).toBe('at 100%');
});

test("a CR is data when it ends every part of a block's line", () => {
  const log = lines(cri(`${HEADER}"m" a=<`), cri('\tx\r', 'P'), cri('\r'), cri('\ty'), cri(' >'));
  expect(records(log)[0].fields).toEqual({ a: 'x\r\r\ny' });
});
