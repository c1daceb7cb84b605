import { expect, test } from 'vitest';
import { parseKlog, parseKlogExport, toLogLine } from '../../../src/index.js';
import { HEADER, lines } from '../../helpers.js';
import { cri } from '../../properties/wrappers.js';

const at = (second, message) => HEADER.replace(':00.', `:0${second}.`) + message;
const messages = (entries) => entries.map(({ message }) => message);

test.each([
  ['pods one after another', [3, 2, 1].flatMap((pod) => [`[pod/p${pod}/c] ${at(pod, 'm')}`, `[pod/p${pod}/c] more`])],
  ['two streams a moment out of order', [cri(at(0, 'a')), cri(at(0, 'b'), 'F', 'stdout').replace('.0001', '.0000')]],
  ["a journal over a month's end", [`Apr 30 23:59:59 n k[1]: ${at(0, 'a')}`, `May 01 00:00:01 n k[1]: ${at(1, 'b')}`]],
])('%s stay as they are', (_, log) => expect(parseKlogExport(lines(...log))).toEqual(parseKlog(lines(...log))));

test.each([
  ['turned round too', ['v', at(1, 'm:')]],
  ['left as written', [at(1, 'm:'), 'v']],
])('a newest-first reply is read with its ties %s', (_, tie) => {
  const row = (second, message) => ({ timestamp: `2024-04-12T10:00:0${second}Z`, message });
  const rows = [row(2, at(2, 'b')), ...tie.map((text) => row(1, text)), row(0, at(0, 'a'))];
  expect(messages(parseKlogExport(rows))).toEqual(['a', 'm:\nv', 'b']);
});

test.each([{ message: 'hello' }, { message: '' }, { error: { message: 'x' } }])(
  'klog in `log` wins over %j',
  (more) => {
    expect(parseKlog(JSON.stringify({ ...more, log: at(0, 'hello') }))).toMatchObject([
      { kind: 'record', message: 'hello' },
    ]);
  },
);

test("a pod's rows before its first record are text, not klog's JSON errors", () => {
  const rows = ['Flag --x has been deprecated', at(0, 'up')].map((msg) =>
    JSON.stringify({ ts: 1712916000, pod: 'a', msg }),
  );
  expect(parseKlog(lines(...rows)).map(({ severity }) => severity)).toEqual([null, 'info']);
});

test.each([
  ['2024-04-12 10:00:00+00', '2024-04-12 10:00:00+00'],
  ['2024-04-12 10:00:00 GMT', '2024-04-12 10:00:00Z'],
  ['2024-04-12 10:00:00.5 +0200 CEST', '2024-04-12 10:00:00.5+0200'],
])('the time %s is read', (dt, time) => expect(toLogLine({ dt, message: 'a' }).time).toBe(time));
