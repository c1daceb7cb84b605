import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { createParser, parseKlog } from '../../src/index.js';
import { codes, content, fixture, HEADER, lines, records } from '../helpers.js';
import { ignoresChunking } from '../properties/laws.js';

test('a record has every property of the contract', () => {
  const raw = `${HEADER}"Up" port=443\n`;
  expect(parseKlog(`\n${raw}`)[1]).toStrictEqual({
    ...{
      kind: 'record',
      format: 'structured',
      severity: 'info',
      verbosity: null,
      pid: 1,
      source: { file: 'a.go', line: 1 },
    },
    timestamp: {
      year: null,
      month: 4,
      day: 12,
      hour: 10,
      minute: 0,
      second: 0,
      microsecond: 1,
      epochMicros: null,
      yearFrom: null,
      zoneFrom: null,
    },
    ...{
      message: 'Up',
      fields: { port: 443 },
      trace: null,
      envelope: null,
      diagnostics: [],
      lineNumber: 2,
      offset: 1,
      raw,
    },
  });
});

describe('a file as people save it', () => {
  const clean = fixture('captures/kube-apiserver-1.21-v0.log');
  const utf16 = Buffer.from(`\ufeff${clean.replaceAll('\n', '\r\n')}`, 'utf16le');

  test.each([
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['a byte order mark', Buffer.from(`\ufeff${clean}`)],
    ['UTF-16LE', utf16],
    ['UTF-16BE', Buffer.from(utf16).swap16()],
    ['no final newline', clean.trimEnd()],
    ['empty rows', clean.replace(/\n(?=[IWE]\d{4} |Trace)/g, '\n\n')],
    ['a prompt and a code fence', `$ kubectl logs kube-apiserver\n\`\`\`\n${clean}\`\`\`\n`],
    ['a tail that starts inside a record', `Trace[5]: [1s] [1s] END\n${clean}`],
    [
      'no-break spaces from a web page',
      clean.replace(/(?<=^[IWE]\d{4} \S+|^Trace\S+) +/gm, (run) => '\u00a0'.repeat(run.length)),
    ],
    ['quoting', clean.replace(/^(?=.)/gm, '> ')],
  ])('gives the same records with %s', (_, saved) => {
    expect(records(saved).map(content)).toEqual(records(clean).map(content));
    ignoresChunking(saved, [1021, 1]);
  });

  test('a block survives spaces at the ends of its lines', () => {
    expect(records(lines(`${HEADER}"m" k=<  `, '\ta', '\tb', ' > n=1  '))[0].fields).toEqual({ k: 'a\nb', n: 1 });
  });

  test('CR alone between lines gets a diagnostic, and CR inside a message none', () => {
    expect(parseKlog(clean.replaceAll('\n', '\r')).flatMap(codes)).toEqual(['wrong-line-ends']);
    expect(parseKlog(lines(`${HEADER}10%\r20%`, HEADER)).flatMap(codes)).toEqual([]);
  });

  test('gzip and misread UTF-16 get a diagnostic that says what to do', () => {
    expect(parseKlog(gzipSync(clean))[0].diagnostics).toEqual([
      { code: 'compressed-input', message: expect.stringContaining('Unpack') },
    ]);
    expect(codes(parseKlog(utf16.toString())[0])).toEqual(['wrong-encoding']);
  });
});

test('a very long line gives the same entries in any chunks', () => {
  const header = 'I0412 10:00:00.000001 1 a.go:1] ';
  for (const size of [1, 333, 1601])
    ignoresChunking(`${header}${'é'.repeat(5000)} ${header}${'y'.repeat(3000)}\r\n${HEADER}${'z'.repeat(4000)}\r\n`, [
      size,
    ]);
});

describe('createParser', () => {
  test('copies a split character, so the caller may reuse its buffer', () => {
    const parser = createParser();
    const buffer = new Uint8Array(1);
    for (const byte of Buffer.from('€🚀')) parser.push(buffer.fill(byte));
    expect(parser.end()[0].message).toBe('€🚀');
  });

  test('flush gives up records that may be complete, but not half a line or an open block', () => {
    const { push, flush, end } = createParser();
    const seen = (entries) => entries.map(({ message }) => message);
    expect(seen(push(`${HEADER}a\n${HEADER}"b" k=`))).toEqual([]);
    expect(seen(flush())).toEqual(['a']);
    expect(seen([...push('<\n\tx\n'), ...flush()])).toEqual([]);
    expect(push(' >\n')[0].fields).toEqual({ k: 'x\n' });
    expect(end()).toEqual([]);
  });

  test('flush lets other writers overtake a Trace that lacks its END', () => {
    const { push, flush } = createParser();
    push(lines(`a | ${HEADER}Trace[7]: "t" (12-Apr-2024 09:59:59.000) (total time: 1000ms):`, `b | ${HEADER}m`));
    expect(flush().map(({ message }) => message)).toEqual(['m']);
    expect(push('a | Trace[7]: [1s] [1s] END\n').map(codes)).toEqual([[]]);
  });

  test('push after end throws', () => {
    const parser = createParser();
    expect([parser.end(), parser.end()]).toEqual([[], []]);
    expect(() => parser.push('x')).toThrow(/new parser/);
  });
});

test.each([
  [undefined, undefined, TypeError, /string or a Uint8Array/],
  [new ArrayBuffer(1), undefined, TypeError, /new Uint8Array/],
  ['', 2026, TypeError, /options must be an object/],
  ['', { year: 26 }, RangeError, /four-digit/],
  ['', { year: '2026' }, TypeError, /"2026"/],
  ['', { referenceDate: new Date(NaN) }, RangeError, /valid Date/],
  ['', { timeZone: 'Mars/Olympus' }, RangeError, /IANA name/],
  ['', { multiline: true }, RangeError, /"auto", "strict"/],
  ['', { collapsed: 'yes' }, RangeError, /"auto", true, false/],
  ['', { where: 'error' }, TypeError, /where must be a function/],
  ['', { maxEntryLength: 0 }, RangeError, /from 1/],
])('parseKlog(%j, %j) says how to fix the call', (input, options, type, advice) => {
  expect(() => parseKlog(input, options)).toThrow(type);
  expect(() => parseKlog(input, options)).toThrow(advice);
});
