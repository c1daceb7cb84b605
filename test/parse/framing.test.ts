import { describe, expect, test } from 'vitest';
import { createParser, parseKlog } from '../../src/index.js';
import { codes, HEADER, lines, messages, records } from '../helpers.js';
import { tokensCover } from '../properties/laws.js';
import { cri } from '../properties/wrappers.js';

describe('a headerless line after a printf record', () => {
  test.each([
    'goroutine 1 [running]:',
    'exit status 2',
    '[-]etcd failed',
    '+ "status": "False",',
    '+\tadded',
    `\t${HEADER}quoted`,
  ])('continues it: %j', (line) => expect(messages(lines(`${HEADER}m`, line))).toEqual([['record', `m\n${line}`]]));

  test.each([
    '{"level":"warn","msg":"zap"}',
    '2024-04-12T10:00:00.000Z\tINFO\tzap',
    `time="2024-04-12T10:00:00Z" level=info msg="${HEADER}quoted"`,
    'INFO[0001] logrus',
    '2024/04/12 10:00:00 [error] 7#7: nginx',
    '2020-03-19 00:37:31.620598 I | etcdmain: etcd',
    '==> kubelet <==',
    '+ kubeadm init',
    '$ kubectl get pods',
    '##[group]Run',
    '```',
    '[preflight] Running pre-flight checks',
    'Flag --port has been deprecated',
  ])('is foreign, and so is the next: %j', (line) => {
    expect(messages(lines(`${HEADER}m`, line, 'next'))).toEqual([
      ['record', 'm'],
      ['text', line],
      ['text', 'next'],
    ]);
  });

  test.each(['diff:\n- replicas: 1\n+ replicas: 2', 'kubeadm said\nstdout:\n[init] Using v1.34'])(
    'stays in a message that quotes it: %j',
    (message) => expect(messages(lines(HEADER + message))).toEqual([['record', message]]),
  );

  test("is text under `multiline: 'strict'`, even if it quotes a header", () => {
    const found = messages(lines(`${HEADER}m`, 'more', `\t${HEADER}quoted`, `${HEADER}"s" k=<`, '\ta', ' >'), {
      multiline: 'strict',
    });
    expect(found).toEqual([
      ['record', 'm'],
      ['text', 'more'],
      ['text', `\t${HEADER}quoted`],
      ['record', 's'],
    ]);
  });
});

test('text entries say what they seem to be', () => {
  const entries = parseKlog(
    lines('title', ' ', 'Trace[1]: [1s] [1s] END', 'panic: x', 'goroutine 1 [running]:', `${HEADER}"m"`, 'after'),
  );
  expect(entries.map(({ format }) => format)).toEqual([
    'unknown',
    'blank',
    'trace-fragment',
    'go-panic',
    'go-panic',
    'structured',
    'unknown',
  ]);
});

test('blank lines are inside a message only if it goes on', () => {
  expect(messages(lines(`${HEADER}a`, '', 'b', '', ''))).toEqual([
    ['record', 'a\n\nb'],
    ['text', ''],
    ['text', ''],
  ]);
});

test('a value with an open bracket takes lines until it closes', () => {
  const [record, text] = parseKlog(lines(`${HEADER}"m" spec={Name:a`, 'b} n=1', 'other'));
  expect([record.fields, codes(record), text.kind]).toEqual([{ spec: '{Name:a\nb}', n: 1 }, [], 'text']);
});

test('CR is data only beside a bare LF', () => {
  expect(messages(`${HEADER}a\r\nb\r\n`)).toEqual([['record', 'a\nb']]);
  expect(messages(`${HEADER}a\r\nb\n`)).toEqual([['record', 'a\r\nb']]);
});

test.each([
  [999, 'a\nb'],
  [1000, 'a'],
])('after %d lines from elsewhere, an open record is %j', (count, message) => {
  expect(records(lines(cri(`${HEADER}a`), ...Array(count).fill(cri('x', 'F', 'stdout')), cri('b')))[0].message).toBe(
    message,
  );
});

test('an idle source does not hold the others back for ever', () => {
  expect(
    createParser().push(lines(cri(`${HEADER}a`, 'P'), ...Array(1000).fill(`${HEADER}"m"`), '')).length,
  ).toBeGreaterThan(1000);
});

test('a record that keeps getting lines does not hold a busy source back for ever', () => {
  const round = lines(...Array(500).fill(cri('x', 'F', 'stdout')), cri('retrying'));
  expect(createParser().push(lines(cri(`${HEADER}a`)) + round.repeat(41)).length).toBeGreaterThan(20_000);
});

describe('collapsed logs', () => {
  const header = (pid) => `I0412 10:00:00.000001 ${pid} a.go:1]`;

  test('are cut at headers that lost their padding, without waiting for a newline', () => {
    const parser = createParser();
    const entries = parser.push(`title ${header(1)} ${header(1)} "m" k=< a b > n=1 ${header(1)} last `);
    expect(entries.map(({ kind, message, fields }) => [kind, message, fields])).toEqual([
      ['text', 'title', {}],
      ['record', '', {}],
      ['record', 'm', { k: 'a b', n: 1 }],
    ]);
    expect(parser.end()).toMatchObject([{ message: 'last', raw: `${header(1)} last `, lineNumber: 1 }]);
  });

  test('a coloured start of the line continues the record before it, without the records after it', () => {
    const text = `${header(1)} a\n\x1b[36mmore ${header(1)} b ${header(1)} c`;
    expect(records(text).map(({ message }) => message)).toEqual(['a\n\x1b[36mmore', 'b', 'c']);
    tokensCover(text);
  });

  test.each([
    ['a padded header quoting one without', `${HEADER}${header(1)} b`, undefined, 1],
    ['the reverse', `${header(1)} ${HEADER}b`, undefined, 1],
    ['a repeated seven-digit pid', `${header(1234567)} a ${header(1234567)} b`, undefined, 2],
    ['another seven-digit pid', `${header(1234567)} a ${header(7654321)} b`, undefined, 1],
    [
      'a restart, once the line is known to be collapsed',
      `${header(1234567)} a ${header(1234567)} b ${header(7654321)} c`,
      undefined,
      3,
    ],
    ['collapsed: true', `${HEADER}a ${HEADER}b`, true, 2],
    ['collapsed: false', `${header(1)} a ${header(1)} b`, false, 1],
  ])('%s', (_, text, collapsed, count) => expect(records(text, { collapsed })).toHaveLength(count));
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
