// Checks the package as users get it. Needs git, Bun, Deno and Chromium on the PATH: `npm run test:package`.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'tsup';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createProject, scratchFolder, shell } from './commands.js';

const scratch = scratchFolder();
const projects = {};
let tarball;

beforeAll(() => {
  shell('.', 'npm', 'pack', '--pack-destination', scratch);
  tarball = join(scratch, readdirSync(scratch)[0]);
  projects.tarball = createProject(join(scratch, 'from-tarball'), tarball);
  projects.git = createProject(join(scratch, 'from-git'), `git+${pathToFileURL(resolve('.'))}`);
}, 600_000);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Given `k`, `a` and `bytes`, parses and reduces the log: whole, as a Web stream, and in a named zone. */
const REPORT = `(async () => {
  const findings = k.combine({ summary: k.summary(), stalls: a.stalls() });
  const entries = k.parseKlog(bytes, { timeZone: 'Europe/Berlin' });
  const whole = k.run(entries, findings);
  const streamed = await k.runAsync(k.parseKlogStream(new Blob([bytes]).stream()), findings);
  return [whole.summary.records, streamed.stalls.episodes.length, k.toIsoString(whole.summary.range.start).slice(0, 16)].join(' ');
})()`;
const EXPECTED = '993 5 2026-12-25T04:40';
const BODY = `const bytes = fs.readFileSync('api.log');\n${REPORT}.then(console.log);`;
const SCRIPTS = {
  'report.mjs': `import fs from 'node:fs'; import * as k from 'klog-parser'; import * as a from 'klog-parser/apiserver';\n${BODY}`,
  'report.cjs': `const fs = require('node:fs'), k = require('klog-parser'), a = require('klog-parser/apiserver');\n${BODY}`,
};

function runScript(project, name, ...command) {
  writeFileSync(join(project, name), SCRIPTS[name]);
  return shell(project, ...command, name).trim();
}

describe.each(['tarball', 'git'])('installed from %s', (source) => {
  test.each(Object.keys(SCRIPTS))('runs %s', (name) =>
    expect(runScript(projects[source], name, process.execPath)).toBe(EXPECTED),
  );

  test('brings no dependency', () => {
    expect(readdirSync(join(projects[source], 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
      'klog-parser',
    ]);
  });

  test('has types for import and require, which need neither DOM nor Node types', () => {
    const use = `import { parseKlog, run } from 'klog-parser'; import { stalls } from 'klog-parser/apiserver';
      export const totalMs: number = run(parseKlog(''), stalls()).totalMs;`;
    for (const name of ['use.mts', 'use.cts']) writeFileSync(join(projects[source], name), use);
    const options = ['--strict', '--noEmit', '--module', 'nodenext', '--lib', 'es2022'];
    expect(shell(projects[source], resolve('node_modules/.bin/tsc'), ...options, 'use.mts', 'use.cts')).toBe('');
  });
});

test('the generators work with the oldest fast-check that the package allows', () => {
  const project = createProject(join(scratch, 'with-peer'), tarball);
  shell(project, 'npm', 'install', '--no-audit', '--no-fund', 'fast-check@3.0.0');
  const script = `const fc = require('fast-check'), { parseKlog } = require('klog-parser'), { klogRecord, klogText } = require('klog-parser/fast-check');
    fc.assert(fc.property(klogRecord(), klogText({ damaged: true }), (r, log) => parseKlog(r.raw)[0].message === r.message && typeof log === 'string'), { seed: 1 });
    import('klog-parser/fast-check').then((generators) => console.log(typeof fc.sample(generators.klogText(), 1)[0]));`;
  expect(shell(project, process.execPath, '-e', script).trim()).toBe('string');
});

test('publint and arethetypeswrong find nothing', () => {
  expect(shell('.', 'npx', 'publint', 'run', tarball, '--strict')).toContain('All good');
  expect(shell('.', 'npx', 'attw', tarball)).toContain('No problems found');
});

test('a bundle of parseKlog holds no reducer and stays under 20 KB', async () => {
  const [entry, outDir] = [join(projects.tarball, 'only.js'), join(scratch, 'bundle')];
  writeFileSync(entry, "export { parseKlog } from 'klog-parser';");
  await build({ config: false, entry: [entry], outDir, format: 'esm', noExternal: [/./], minify: true, silent: true });
  const bundle = readFileSync(join(outDir, 'only.js'), 'utf8');
  expect(bundle).toContain('entry-too-long');
  expect(bundle).not.toMatch(/merge|WeakMap|Unhandled Error/);
  expect(gzipSync(bundle).length).toBeLessThan(20_000);
});

test('runs under Bun', () => expect(runScript(projects.tarball, 'report.mjs', 'bun')).toBe(EXPECTED));
test('runs under Deno', () =>
  expect(runScript(projects.tarball, 'report.mjs', 'deno', 'run', '--allow-read')).toBe(EXPECTED));

test('runs in Chromium', async () => {
  const page = `<script type="module">import * as k from './index.js'; import * as a from './apiserver.js';
    const bytes = new Uint8Array(await (await fetch('api.log')).arrayBuffer());
    await fetch('result', { method: 'POST', body: await ${REPORT}.catch(String) });</script>`;
  const dist = join(projects.tarball, 'node_modules/klog-parser/dist');
  const files = {
    '/index.js': join(dist, 'index.js'),
    '/apiserver.js': join(dist, 'apiserver.js'),
    '/api.log': join(projects.tarball, 'api.log'),
  };
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') server.emit('result', Buffer.concat(await request.toArray()).toString());
    response.setHeader('content-type', request.url === '/' ? 'text/html' : 'text/javascript');
    response.end(files[request.url] ? readFileSync(files[request.url]) : page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const flags = [
    '--headless',
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ];
  // Chromium's sandbox refuses to run as root.
  if (process.getuid?.() === 0) flags.push('--no-sandbox');
  const url = `http://127.0.0.1:${server.address().port}/`;
  const browser = promisify(execFile)('chromium', [...flags, `--user-data-dir=${join(scratch, 'profile')}`, url]);
  try {
    expect(await Promise.race([once(server, 'result'), browser])).toEqual([EXPECTED]);
  } finally {
    browser.child.kill();
    await browser.catch(() => {});
    server.close();
  }
});
