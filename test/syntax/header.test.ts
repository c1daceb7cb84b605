import { expect, test } from 'vitest';
import { parseKlog } from '../../src/index.js';

test.each([
  ['I0412 10:00:00.000001       1 a.go:1]', { pid: 1, message: '' }],
  ['I0412 10:00:00.000001         a.go:1] blank pid', { pid: 0, message: 'blank pid' }],
  ['I0412 10:00:00.000001         9p.go:1] m', { pid: 0, source: { file: '9p.go' } }],
  [
    'I0412 10:00:00.000001 4194303 C:/my src/a.go:0] b.go:2] m',
    { source: { file: 'C:/my src/a.go', line: 0 }, message: 'b.go:2] m' },
  ],
  [
    'W20240229 10:00:00.000001 140213456789312 s.cc:27] m',
    { severity: 'warning', timestamp: { year: 2024, yearFrom: 'record' } },
  ],
])('reads %j', (line, expected) => expect(parseKlog(line)).toMatchObject([{ kind: 'record', ...expected }]));

test.each([
  'I1312 10:00:00.000001       1 a.go:1] month',
  'I0431 10:00:00.000001       1 a.go:1] day',
  'I0412 24:00:00.000001       1 a.go:1] hour',
  'I0412 10:00:60.000001       1 a.go:1] second',
  'I0412 10:00:00.001       1 a.go:1] fraction',
  'I0412 10:00:00.000001       1 a.go:1]glued',
  'D0412 10:00:00.000001       1 a.go:1] severity',
  `I0412 10:00:00.000001       1 ${'a'.repeat(256)}:1] long file`,
])('takes %j for text', (line) => expect(parseKlog(line)).toMatchObject([{ kind: 'text', message: line }]));

test('call sites that differ only in their file stay apart', () => {
  const files = ['ab.go', 'cd.go', 'ab.go'];
  expect(
    parseKlog(files.map((file) => `I0412 10:00:00.000001       1 ${file}:7] m\n`).join('')).map(
      ({ source }) => source.file,
    ),
  ).toEqual(files);
});
