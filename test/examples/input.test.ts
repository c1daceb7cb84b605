import { mkdirSync, mkdtempSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test, vi } from 'vitest';
import { findFiles } from '../../examples/lib/files.js';
import { readLog } from '../../examples/lib/input.js';
import { fixture, HEADER, jsonLines } from '../helpers.js';
import { example } from './run.js';

const EXPORTS = jsonLines('exports.jsonl');
const folder = mkdtempSync(join(tmpdir(), 'klog-input-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

async function read(path, options = { quiet: true }) {
  const result = { records: [], error: null };
  try {
    for await (const entry of readLog(path, options)) if (entry.kind === 'record') result.records.push(entry);
  } catch (error) {
    result.error = error.message;
  }
  return result;
}

test.each(EXPORTS)('reads $id, plain and gzipped', async ({ id, input, expect: expected }) => {
  for (const contents of [input, gzipSync(input)]) {
    const { records, error } = await read(saved(id, contents));
    expect([records.map(({ source }) => source.line), error]).toEqual([expected.map(({ line }) => line), null]);
    expect(records.flatMap(({ diagnostics }) => diagnostics)).toEqual([]);
  }
});

test.each([
  ['CSV under a title', `sep=,\nMy "export"\n\ntime,message\n1712916000,"${HEADER}m"\n`],
  ['values parted by tabs', `time\tmessage\thost\n2024-04-12T10:00:00Z\t${HEADER}m\th\n`],
  ['a document under a prompt', `$ fetch-logs\n${JSON.stringify([{ message: `${HEADER}m` }], null, 2)}\n`],
])('reads %s', async (name, contents) => {
  expect(await read(saved(name, contents))).toMatchObject({ records: [{ message: 'm' }], error: null });
});

test('reads CSV with semicolons, as UTF-16', async () => {
  const csv = `\ufefftime;message\r\n2024-04-12T10:00:00Z;"${HEADER}a, b; c"\r\n`;
  expect((await read(saved('excel.csv', Buffer.from(csv, 'utf16le')))).records).toMatchObject([{ message: 'a, b; c' }]);
});

test.each([
  ['a cut archive', gzipSync(fixture('captures/kube-apiserver-1.34-v2.log')).subarray(0, 1000), /unexpected end/],
  ['cut CSV', `time,message\n1712916000,"${HEADER}a"\n1712916001,"${HEADER}`, /Quote Not Closed/],
])('%s fails after the records that it has', async (name, contents, message) => {
  const { records, error } = await read(saved(name, contents));
  expect([records.length > 0, error]).toEqual([true, expect.stringMatching(message)]);
});

test('says that a log is dated by its mtime, unless it is quiet or given a year', async () => {
  const path = saved('undated.log', `${HEADER}m\n`);
  utimesSync(path, new Date('2021-05-01'), new Date('2021-05-01'));
  const notice = vi.spyOn(console, 'error').mockImplementation(() => {});
  const years = [];
  for (const options of [{}, { quiet: true }, { year: 2019 }])
    years.push((await read(path, options)).records[0].timestamp.year);
  expect([years, notice.mock.calls]).toEqual([[2021, 2021, 2019], [[expect.stringContaining('mtime')]]]);
  notice.mockRestore();
});

test('findFiles follows links in sorted order, once each', async () => {
  const root = join(folder, 'var');
  for (const name of ['containers', 'pods/a']) mkdirSync(join(root, name), { recursive: true });
  for (const name of ['pods/a/1.log', 'pods/a/0.log']) writeFileSync(join(root, name), '');
  symlinkSync(join(root, 'pods/a/1.log'), join(root, 'containers/a.log'));
  symlinkSync(join(root, 'missing'), join(root, 'containers/gone.log'));
  symlinkSync(root, join(root, 'pods/loop'));
  const files = await findFiles([root, join(root, 'pods/a/0.log')]);
  expect(files.map((file) => relative(root, file))).toEqual([
    'containers/a.log',
    'containers/gone.log',
    'pods/a/0.log',
  ]);
});

test('ndjson reads a document from standard input, and names each input', () => {
  const { input, expect: expected } = EXPORTS.find(({ id }) => id === 'gke-kubelet-json');
  const path = saved('one.log', `${HEADER}m\n`);
  const { stdout } = example('ndjson', ['-', path], input);
  const rows = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(rows.map((row) => row.input)).toEqual([...expected.map(() => '-'), path]);
});
