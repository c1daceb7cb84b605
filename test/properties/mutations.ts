import fc from 'fast-check';
import { klogText } from '../../src/fast-check/index.js';
import { wrap, WRAPPERS } from './wrappers.js';

/** Pieces of the grammar, for splicing in where they do not belong. */
export const FRAGMENTS = [
  ...[
    '\n',
    '\r\n',
    '\r',
    '\t',
    ' ',
    '"',
    '\\',
    '=',
    '<',
    '=<\n',
    '\n >',
    ' > ',
    '[',
    ']',
    '{',
    '}',
    '(',
    ')',
    ',',
    ':',
    '-0',
    '1e999',
  ],
  ...[
    '\ufeff',
    '\u00a0',
    '\nI0412 10:00:00.000001\u00a0\u00a01 a.go:1] ',
    '\x1b[0m',
    '\x1b[31m',
    '\\x',
    '\\ud83d',
    '🚀',
    '0229',
    '__proto__',
    '1000=1',
    '\n\n',
    '\npanic: x\n',
    '"msg"=',
  ],
  ...[
    'I0412 10:00:00.000001       1 a.go:1] ',
    ' W0412 10:00:00.000001 1 a.go:1] ',
    ' E0412 10:00:00.000001 1234567 a.go:1] ',
  ],
  ...[
    'Trace[1]: ',
    '\nTrace[1]: [1s] [1s] END\n',
    '---"s" 1ms (10:00:00.001)',
    ' (12-Apr-2024 10:00:00.000) (total time: 5ms):',
  ],
  ...[
    '2024-04-12T10:00:00Z stderr P ',
    '2024-04-12T10:00:00Z stderr F ',
    '{"log":"',
    '\\n"}',
    '{"ts":1700000000000.5,"msg":"m"}',
  ],
  ...[
    '\n{"message":"',
    '","_p":"P"}\n',
    '\n{"message":"I0412 10:00:00.000001       1 a.go:1] a\\nb\\nW0412 10:00:00.000001       1 a.go:1] c"}\n',
    '\n{"record":{"ts":1700000000000.5,"msg":"m","v":0}}\n',
    '2024-04-12T10:00:00Z tag {"log":"',
    '2024-04-12T10:00:00Z {pod="a"} ',
    '2024-04-12T10:00:00 ',
    '2024-04-12 10:00:00.000\t',
    'Fri 2024-04-12 10:00:00 CET h k[1]: ',
    '1712916000.000100 h k[1]: ',
    '<30>1 - - - - - - ',
    'EVENTS\t1\t1712916000000\ts\t',
    '\t1712916000000\n',
    '\ntime="t" level=info msg="',
    '" component=c stream=stderr\n',
  ],
  ...['Apr 12 10:00:00 h k[1]: ', '[pod/a/b] ', 'x | ', 'Log file created at: 2023/12/31 23:59:58\n'],
];

/** Replaces `length` characters at `at`, both taken modulo the text. */
export function splice(text, at, length, insert) {
  const start = at % (text.length + 1);
  return text.slice(0, start) + insert + text.slice(start + length);
}

const edit = fc.tuple(fc.nat(), fc.constantFrom(0, 0, 1, 2, 30), fc.constantFrom('', ...FRAGMENTS));
const wrapper = fc.constantFrom(
  (line) => line,
  (line) => line,
  ...Object.values(WRAPPERS),
);

/** Generated logs, perhaps wrapped, then cut, spliced and mutated. */
export const mutatedText = fc
  .tuple(klogText({ damaged: true }), fc.oneof(fc.constant(null), wrapper), fc.array(edit, { maxLength: 8 }))
  .map(([log, wrapper, edits]) =>
    edits.reduce((text, args) => splice(text, ...args), wrapper ? wrap(log, (line) => wrapper(line)) : log),
  );
