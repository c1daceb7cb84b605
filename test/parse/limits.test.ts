import { describe, expect, test } from 'vitest';
import { createParser, formatKlog, parseKlog } from '../../src/index.js';
import { codes, HEADER, lines, messages, records } from '../helpers.js';
import { ignoresChunking, losesNothing, tokensCover } from '../properties/laws.js';
import { cri, docker } from '../properties/wrappers.js';

const FORGED = `${HEADER}forged`;
const others = (count, text = 'x') => Array(count).fill(cri(text, 'F', 'stdout'));

describe('what a limit cuts off is text, even where it quotes a header', () => {
  test.each([
    ['a block', lines(`${HEADER}"m" k=<`, `\t${'x'.repeat(180)}`, `\t${FORGED}`, ' >')],
    ['a message', formatKlog({ ...records(HEADER)[0], message: `${'x'.repeat(300)}\n${FORGED}` })],
    ['a partial line', lines(cri(`${HEADER}m`, 'P'), cri('x'.repeat(150), 'P'), cri(FORGED))],
    ['a part that is too long by itself', lines(cri(HEADER + 'x'.repeat(200), 'P'), cri(FORGED))],
    ['a block whose writer fell silent', lines(cri(`${HEADER}"m" k=<`), ...others(10), cri(`\t${FORGED}`))],
    ['a partial line whose writer fell silent', lines(cri(`${HEADER}m`, 'P'), ...others(10), cri(FORGED))],
  ])('%s', (_, text) => {
    const options = { maxEntryLength: 200 };
    expect([records(text).length, records(text, options).length]).toEqual([1, 1]);
    expect(parseKlog(text, options).filter(({ message }) => message.includes('forged'))).toMatchObject([
      { kind: 'text' },
    ]);
    losesNothing(text, options);
  });

  test('a message that was flushed', () => {
    const { push, flush } = createParser();
    expect([...push(lines(`${HEADER}m`)), ...flush(), ...push(lines(`\t${FORGED}`))].map(({ kind }) => kind)).toEqual([
      'record',
      'text',
    ]);
  });

  test("until the writer's next record", () => {
    const text = lines(HEADER + 'x'.repeat(200), `${HEADER}"m"`, `  ${HEADER}indented`);
    expect(records(text, { maxEntryLength: 200 }).at(-1).message).toBe('indented');
  });
});

test('a colour code that the limit cuts gives the same entries in any chunks', () => {
  const text = lines(`\x1b[32m${HEADER.trimEnd()}\x1b[0m hello`);
  for (let maxEntryLength = 30; maxEntryLength < text.length; maxEntryLength++)
    ignoresChunking(text, [1], { maxEntryLength });
});

test('a message keeps 30,000 blank lines between its others', () => {
  const message = `a${'\n\n\n\nb'.repeat(10_000)}`;
  expect(parseKlog(lines(HEADER + message)).map((entry) => [entry.message === message, codes(entry)])).toEqual([
    [true, []],
  ]);
});

test('a block keeps 25,000 lines that each came in two parts', () => {
  const text = lines(cri(`${HEADER}"m" k=<`)) + lines(cri('\ta', 'P'), cri('b')).repeat(25_000) + lines(cri(' >'));
  expect(parseKlog(text).map(({ fields }) => fields.k.length)).toEqual([25_000 * 3 - 1]);
});

test('a record that is closed because too many entries wait behind it says so', () => {
  const round = lines(...others(500), cri('retrying'));
  expect(codes(records(lines(cri(`${HEADER}a`)) + round.repeat(41))[0])).toEqual(['entry-too-long']);
});

test("other writers' text closes a record once it exceeds maxEntryLength", () => {
  const text = (count) => lines(cri(`${HEADER}a`), ...others(count, 'x'.repeat(50)), cri('b'));
  expect([2, 3].map((count) => records(text(count), { maxEntryLength: 200 })[0].message)).toEqual(['a\nb', 'a']);
});

test('flush leaves a blank line of an unfinished block in the block', () => {
  const { push, flush } = createParser();
  const entries = [...push(`${HEADER}"m" k=<\n\tone\n\n`), ...flush(), ...push('\ttwo\n >\n')];
  expect(entries.map(({ fields }) => fields)).toEqual([{ k: 'one\n\ntwo' }]);
});

test('CRI partial lines inside Docker lines are rejoined', () => {
  const text = lines(docker(cri(`${HEADER}hel`, 'P')), docker(cri('lo')));
  expect(messages(text)).toEqual([['record', 'hello']]);
  tokensCover(text);
});

test('an envelope that holds several lines gives each its own entry and place', () => {
  const text = lines(docker(`${HEADER}a\r\nb\r\n${HEADER}"é"\ntext`));
  expect(messages(text)).toEqual([
    ['record', 'a\nb'],
    ['record', 'é'],
    ['text', 'text'],
  ]);
  losesNothing(text);
  tokensCover(text);
});

test('tokens cover twelve million spaces in a line that is not Latin-1', () => {
  tokensCover(lines(`${HEADER}"€" a=1${' '.repeat(12e6)}`));
});

describe('maxEntryLength', () => {
  const options = { maxEntryLength: 50 };
  const outline = (text) => parseKlog(text, options).map((entry) => [entry.kind, entry.raw.length, codes(entry)]);

  test('cuts a long line, and reports it without waiting for its end', () => {
    expect(outline(HEADER + 'x'.repeat(30))).toEqual([
      ['record', 50, ['entry-too-long']],
      ['text', 18, []],
    ]);
    expect(
      createParser(options)
        .push(HEADER + 'x'.repeat(30))
        .map(codes),
    ).toEqual([['entry-too-long']]);
  });

  test('cuts a long record between its lines', () => {
    expect(outline(lines(`${HEADER}a`, 'bbbb', 'cccccc'))).toEqual([
      ['record', 45, ['entry-too-long']],
      ['text', 7, []],
    ]);
  });

  test('cuts a line that grows too long in parts', () => {
    const entries = parseKlog(lines(cri(`${HEADER}a`, 'P'), cri('b', 'P'), cri('c')), { maxEntryLength: 125 });
    expect(entries.map((entry) => [entry.message, codes(entry)])).toEqual([
      ['ab', ['entry-too-long']],
      ['c', []],
    ]);
  });

  test('does not cut a character in half', () => {
    expect(parseKlog(`${'x'.repeat(49)}🚀`, options).map(({ raw }) => raw.slice(-2))).toEqual(['xx', '🚀']);
  });
});

test('several lines that are spelled as bytes stay one entry, which has all of the row', () => {
  const row = JSON.stringify({ MESSAGE: [...Buffer.from(`${HEADER}"m" k=<\n\ta\n\tb\n >`)] });
  expect(parseKlog(row).map(({ fields, raw }) => [fields, raw])).toEqual([[{ k: 'a\nb' }, row]]);
});
