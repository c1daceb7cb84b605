// The whole job on real files: the captured outages, copied into a temporary folder.
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { count, runAsync } from 'klog-parser';
import { readLogs } from 'klog-parser/node';
import { triage } from 'klog-parser/triage';

const OUTAGES = join(import.meta.dirname, '../fixtures/outages');

/** At least `length` bytes of logs, as they are and gzipped. */
export function saveBundle(length) {
  const [plain, gzipped] = ['plain', 'gzipped'].map((name) => mkdtempSync(join(tmpdir(), `${name}-`)));
  process.on('exit', () => [plain, gzipped].forEach((folder) => rmSync(folder, { recursive: true })));
  const names = readdirSync(OUTAGES, { recursive: true }).filter((name) => /kube-.*\.gz$/.test(name));
  const files = [];
  let byteCount = 0;
  while (byteCount < length) {
    const stored = readFileSync(join(OUTAGES, names[files.length % names.length]));
    const bytes = gunzipSync(stored);
    writeFileSync(join(gzipped, `${files.length}.log.gz`), stored);
    files.push(join(plain, `${files.length}.log`));
    writeFileSync(files.at(-1), bytes);
    byteCount += bytes.length;
  }
  return { plain, gzipped, files, byteCount };
}

export const FILE_JOBS = {
  'Files: `createParser` on their bytes': ({ files }, parse) => files.forEach((file) => parse(readFileSync(file))),
  'Files: `readLogs`': ({ plain }) => runAsync(readLogs(plain), count()),
  'Files: `readLogs`, gzipped': ({ gzipped }) => runAsync(readLogs(gzipped), count()),
  'Files: `readLogs` and `triage`': ({ plain }) => runAsync(readLogs(plain), triage()),
};
