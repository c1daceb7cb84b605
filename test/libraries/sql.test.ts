// Needs the libraries of examples/libraries: `npm run test:libraries`.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { DuckDBInstance } from '../../examples/libraries/duckdb.js';
import { klogLog } from '../../src/fast-check/index.js';
import { compile } from '../docs/compile.js';
import { runExample } from '../examples/run.js';
import { HEADER, lines } from '../helpers.js';

const SICK = 'test/fixtures/captures/kube-apiserver-1.34-v2.log';

async function query(sql, args, input = '') {
  const { stdout, stderr, status } = await runExample('sql', ['--query', sql, ...args], input);
  expect(status, stderr).toBe(0);
  return stdout
    .split('\n')
    .slice(1, -1)
    .map((line) => line.split('\t'));
}

test('the example compiles', () => expect(compile(['examples/sql.ts'])).toEqual([]));

test('the query in the docs prints what they show', async () => {
  const [, sql, shown] = /sql\.ts --query "([^"]+)"[^`]*```\n\n```text\n([^`]+)```/.exec(
    readFileSync('docs/integrations.md', 'utf8'),
  );
  expect(await query(sql, [SICK])).toEqual(
    shown
      .split('\n')
      .slice(1, -1)
      .map((line) => line.split(/ {2,}/)),
  );
});

test('records has every record, with its time and its fields', async () => {
  const sql = `select count(*), count_if(severity = 'error'), count(trace_ms), max(time) filter (line_number = 956),
    max((fields->>'currentCL')::int) filter (line_number = 955) from records`;
  expect(await query(sql, [SICK])).toEqual([['993', '14', '29', '2026-12-25 05:40:23.846343', '2']]);
});

test('steps is the tree of each Trace', async () => {
  const sql = `select step, parent, name, start_ms, duration_ms, steps.fields->>'key'
    from steps join records on record_id = id where line_number = 956 order by step`;
  expect(await query(sql, [SICK])).toEqual([
    ['0', 'NULL', 'Create etcd3', '0', '1295', '/configmaps/shop/k0'],
    ['1', '0', 'Txn call succeeded', '1', '1295', 'NULL'],
  ]);
});

test('log text stays text, in the tables and on the terminal', async () => {
  const log = lines(`${HEADER}"'); drop table records; --\\t\\x1b[J\\x00\\n$1" k={"a":"\\ud800\\\\ud800"}`, 'panic: ?');
  const sql = `select message, fields->>'$.k.a' from records union all select message, format from text_lines`;
  expect(await query(sql, [], log)).toEqual([
    ["'); drop table records; --\\u0009\\u001b[J\\u0000\\u000a$1", '\ufffd\\ud800'],
    ['panic: ?', 'go-panic'],
  ]);
});

test('what a column cannot hold is NULL', async () => {
  const log = `I0412 10:00:00.000001 ${'9'.repeat(20)} a.go:1] "m" k="cut\n`;
  expect(await query('select pid, time, logged_at, diagnostics from records', [], log)).toEqual([
    ['NULL', 'NULL', '04-12 10:00:00', "['unterminated-value']"],
  ]);
});

test('Parquet holds the answer keys of generated logs', async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'klog-sql-test-'));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const folder = join(scratch, "ann's tables");
  const logs = fc.sample(klogLog({ maxRecords: 20 }), 20);
  expect(await runExample('sql', ['--parquet', folder], logs.map(({ text }) => text).join(''))).toMatchObject({
    status: 0,
  });

  const connection = await (
    await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' })
  ).connect();
  // As JSON, because DuckDB's Node client drops a byte order mark at the start of a cell that it reads.
  const read = await connection.runAndReadAll(
    'select * replace (to_json(message) as message) from read_parquet($1) order by id',
    [join(folder, 'records.parquet')],
  );
  expect(
    read.getRowObjects().map(({ severity, file, line, message, fields }) => ({
      severity,
      source: { file, line: Number(line) },
      message: JSON.parse(message),
      fields: JSON.parse(fields),
    })),
  ).toEqual(logs.flatMap(({ records }) => records));
  expect(['steps', 'text_lines'].filter((table) => !existsSync(join(folder, `${table}.parquet`)))).toEqual([]);
});

test('DuckDB fetches no extension', async () => {
  const sql = `select current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')`;
  expect(await query(sql, [])).toEqual([['false', 'false']]);
});

test.each([
  [[], 'Give --query'],
  [['--query', 'select nothing from records'], 'nothing'],
])('%j fails with one line', async (args, message) => {
  const { stdout, stderr, status } = await runExample('sql', args);
  expect([stdout, stderr.split('\n').length, status]).toEqual(['', 2, 1]);
  expect(stderr).toContain(message);
});
