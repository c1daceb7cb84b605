import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import ts from 'typescript';

const LOG = gunzipSync(readFileSync('test/fixtures/outages/etcd-down/kube-apiserver.log.gz'));

/** Runs TypeScript as a module that imports the built package. */
export function runModule(code) {
  const input = ts.transpile(code, { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ESNext });
  const env = { ...process.env, FORCE_COLOR: undefined };
  const options = { input, env, encoding: 'utf8', maxBuffer: 2 ** 26, timeout: 100_000 };
  return spawnSync(process.execPath, ['--input-type=module'], options);
}

/**
 * Runs the examples of doc comments, and returns the lines that each printed and the error that it threw. They share
 * one process, since there are many. Each finds a real log in `text`, in `otherText`, on standard input, and in the
 * files that it may name.
 */
export function runExamples(imports, examples) {
  const folder = mkdtempSync(join(tmpdir(), 'klog-examples-'));
  try {
    mkdirSync(join(folder, 'pods'));
    for (const name of ['kubelet.log', 'pods/0.log']) writeFileSync(join(folder, name), LOG);
    writeFileSync(join(folder, 'kubelet.log.gz'), gzipSync(LOG));
    const { stdout, stderr } = runModule(`
      ${imports}
      import * as nodeFs from 'node:fs';
      import * as nodeUtil from 'node:util';
      process.chdir(${JSON.stringify(folder)});
      const text = nodeFs.readFileSync('kubelet.log', 'utf8'), otherText = text;
      const outcomes = [];
      for (const example of [${examples.map((code) => `async () => {\n${code}}`)}]) {
        const outcome = { printed: [], error: null };
        console.log = (...values) => outcome.printed.push(nodeUtil.format(...values));
        Object.defineProperty(process, 'stdin', { value: nodeFs.createReadStream('kubelet.log'), configurable: true });
        await example().catch((error) => (outcome.error = String(error)));
        outcomes.push(outcome);
      }
      process.stdout.write(JSON.stringify(outcomes));
    `);
    if (stderr !== '' || stdout === '') throw new Error(`The examples did not run to their end. ${stderr}`);
    return JSON.parse(stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
