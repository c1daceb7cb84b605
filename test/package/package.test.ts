// Checks the package as users get it. Needs git, Bun, Deno and Chromium on the PATH: `npm run test:package`.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build } from 'tsup';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { brokenLinksOf } from '../docs/links.js';
import { scaledRuns } from '../runs.js';
import { createProject, scratchFolder, shell } from './commands.js';

const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const scratch = scratchFolder();
const projects = {};
let tarball;

beforeAll(() => {
  shell('.', 'npm', 'pack', '--pack-destination', scratch);
  tarball = join(scratch, readdirSync(scratch)[0]);
  projects.tarball = createProject(join(scratch, 'from-tarball'), tarball);
  projects.git = createProject(join(scratch, 'from-git'), `git+${pathToFileURL(resolve('.'))}`);
  projects.withPeer = createProject(join(scratch, 'with-peer'), tarball, `fast-check@${devDependencies['fast-check']}`);
  projects.oldest = createProject(
    join(scratch, 'with-oldest'),
    tarball,
    'fast-check@3.0.0',
    'typescript@5.0.4',
    'expect-type@1.4.0',
  );
}, 600_000);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const EXPECTED = {
  records: 993,
  start: '2026-12-25T04:40',
  stalls: 5,
  lines: [993, 993, 993],
  exported: [993, 'api-0'],
  errors: 14,
  ranges: [true, 993, true],
  merged: [
    ['streamed', true],
    ['whole', true],
  ],
  crashes: [['panic', 'boom']],
  requests: [['pods', 1]],
  cause: 'connection refused',
  last: [2, 3],
  problem: 'Cannot reach 127.0.0.1:2379: connection refused',
  goValue: { Name: 'web', Ports: [80] },
};
const SHRUNK = ['fatal'];
const READ = { title: 'Cannot reach 127.0.0.1:2379 (etcd): connection refused', followed: 'I1225', ranges: true };

const MODULES = {
  core: 'klog-parser',
  apiserver: 'klog-parser/apiserver',
  cluster: 'klog-parser/cluster',
  triage: 'klog-parser/triage',
  go: 'klog-parser/go',
};
const GENERATORS = { core: 'klog-parser', generators: 'klog-parser/fast-check', fc: 'fast-check' };
const RUNS = JSON.stringify(scaledRuns(30));
const loaded = (modules, load) => `{ ${Object.entries(modules).map(([name, path]) => `${name}: ${load}('${path}')`)} }`;
const printing = (load, call) => `(async () => {
  const { readFiles, report, tryGenerators } = await import('./report.mjs');
  const bytes = (${load}('node:fs')).readFileSync('api.log');
  console.log(JSON.stringify(await ${call}));
})();`;
const FILES = { ...MODULES, node: 'klog-parser/node' };
const SCRIPTS = {
  'read.mjs': printing('await import', `readFiles(${loaded(FILES, 'await import')})`),
  'read.cjs': printing('require', `readFiles(${loaded(FILES, 'require')})`),
  'use.mjs': printing('await import', `report(${loaded(MODULES, 'await import')}, bytes)`),
  'use.cjs': printing('require', `report(${loaded(MODULES, 'require')}, bytes)`),
  'generate.mjs': printing('await import', `tryGenerators(${loaded(GENERATORS, 'await import')}, ${RUNS})`),
  'generate.cjs': printing('require', `tryGenerators(${loaded(GENERATORS, 'require')}, ${RUNS})`),
};

function runScript(project, name, ...command) {
  writeFileSync(join(project, name), SCRIPTS[name]);
  return JSON.parse(shell(project, ...command, name));
}

describe.each(['tarball', 'git'])('installed from %s', (source) => {
  test.each(['use.mjs', 'use.cjs'])('runs %s', (name) =>
    expect(runScript(projects[source], name, process.execPath)).toEqual(EXPECTED),
  );

  test.each(['read.mjs', 'read.cjs'])('runs %s', (name) =>
    expect(runScript(projects[source], name, process.execPath)).toEqual(READ),
  );

  test.each(['mjs', 'cjs'])("runs the README's samples as .%s", (extension) => {
    const samples = [...readFileSync('README.md', 'utf8').matchAll(/```ts\n([^]*?)```/g)];
    const [parsed, judged] = samples.map(([, sample]) => {
      const required = `(async () => { ${sample.replace(/^import (.*) from (.*);$/gm, 'const $1 = require($2);')} })();`;
      writeFileSync(join(projects[source], `sample.${extension}`), extension === 'cjs' ? required : sample);
      return shell(projects[source], process.execPath, `sample.${extension}`);
    });
    expect(parsed).toContain('Update 812.4 Object stored');
    expect(judged).toContain(`1. ${READ.title}`);
  });

  test('brings no dependency', () => {
    expect(readdirSync(join(projects[source], 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual([
      'klog-parser',
    ]);
  });

  test('has types for import and require, which need neither DOM nor Node types', () => {
    const use = `import { parseKlog, run } from 'klog-parser'; import { stalls } from 'klog-parser/apiserver';
      export { crashes } from 'klog-parser/cluster'; export { triage } from 'klog-parser/triage';
      export { parseGoValue } from 'klog-parser/go';
      export const totalMs: number = run(parseKlog(''), stalls()).totalMs;`;
    for (const name of ['use.mts', 'use.cts']) writeFileSync(join(projects[source], name), use);
    const options = ['--strict', '--noEmit', '--module', 'nodenext', '--lib', 'es2022'];
    expect(shell(projects[source], resolve('node_modules/.bin/tsc'), ...options, 'use.mts', 'use.cts')).toBe('');
  });
});

describe.each([
  ['newest', 'withPeer'],
  ['oldest', 'oldest'],
])('with the %s fast-check', (_, project) => {
  test.each(['generate.mjs', 'generate.cjs'])('runs %s', (name) =>
    expect(runScript(projects[project], name, process.execPath)).toEqual(SHRUNK),
  );
});

test.each([
  ['5.0', () => join(projects.oldest, 'node_modules/.bin/tsc')],
  [devDependencies.typescript, () => resolve('node_modules/.bin/tsc')],
])('TypeScript %s checks all the declarations, and infers the same types', (version, findCompiler) => {
  const inference = readFileSync('test/docs/inference.ts', 'utf8').replace("from 'vitest'", "from 'expect-type'");
  const subpaths = Object.entries({ ...MODULES, generators: GENERATORS.generators })
    .map(([name, path]) => `export * as ${name} from '${path}';`)
    .join('');
  const files = ['inference.mts', 'inference.cts'];
  for (const name of files) writeFileSync(join(projects.oldest, name), inference + subpaths);
  const options = [
    '--strict',
    '--noUncheckedIndexedAccess',
    '--noEmit',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--lib',
    'es2022',
  ];
  expect(shell(projects.oldest, findCompiler(), '--version')).toContain(`Version ${version}`);
  expect(shell(projects.oldest, findCompiler(), ...options, ...files)).toBe('');
});

test('the installed docs link only to files that are installed', () => {
  const root = join(projects.tarball, 'node_modules/klog-parser');
  const pages = readdirSync(root, { recursive: true }).filter((page) => page.endsWith('.md'));
  expect(pages.length).toBeGreaterThan(10);
  expect(pages.flatMap((page) => brokenLinksOf(join(root, page)).map((link) => `${page}: ${link}`))).toEqual([]);
});

test('publint and arethetypeswrong find nothing', () => {
  expect(shell('.', 'npx', 'publint', 'run', tarball, '--strict')).toContain('All good');
  expect(shell('.', 'npx', 'attw', tarball)).toContain('No problems found');
});

test('a bundle of parseKlog holds no reducer and stays under 34 KiB', async () => {
  const [entry, outDir] = [join(projects.tarball, 'only.js'), join(scratch, 'bundle')];
  writeFileSync(entry, "export { parseKlog } from 'klog-parser';");
  await build({ config: false, entry: [entry], outDir, format: 'esm', noExternal: [/./], minify: true, silent: true });
  const bundle = readFileSync(join(outDir, 'only.js'), 'utf8');
  expect(bundle).toContain('entry-too-long');
  expect(bundle).not.toMatch(/merge|WeakMap|Unhandled Error/);
  expect(gzipSync(bundle).length).toBeLessThan(34 * 1024);
});

test('a bundle of matchKlog and tokenizeLine stays under 6 KiB', async () => {
  const [entry, outDir] = [join(projects.tarball, 'line.js'), join(scratch, 'line-bundle')];
  writeFileSync(entry, "export { matchKlog, tokenizeLine } from 'klog-parser';");
  await build({ config: false, entry: [entry], outDir, format: 'esm', noExternal: [/./], minify: true, silent: true });
  const bundle = readFileSync(join(outDir, 'line.js'), 'utf8');
  expect(bundle).toContain('unterminated-value');
  expect(gzipSync(bundle).length).toBeLessThan(6 * 1024);
});

test.each(['.js', '.cjs'])('the %s files hold the parser and the reducers once', (extension) => {
  const dist = join(projects.tarball, 'node_modules/klog-parser/dist');
  const files = readdirSync(dist).filter((name) => name.endsWith(extension));
  for (const definition of ['function scanHeader(', 'function toReducer(']) {
    expect(files.filter((name) => readFileSync(join(dist, name), 'utf8').includes(definition))).toHaveLength(1);
  }
});

test.each([
  ['Bun', ['bun']],
  ['Deno', ['deno', 'run', '--allow-read']],
])('runs under %s', (_, command) => {
  expect(runScript(projects.tarball, 'use.mjs', ...command)).toEqual(EXPECTED);
  expect(runScript(projects.tarball, 'read.mjs', ...command)).toEqual(READ);
  expect(runScript(projects.withPeer, 'generate.mjs', ...command)).toEqual(SHRUNK);
});

test('runs in Chromium', async () => {
  const project = projects.withPeer;
  // The package is served as it is installed. Only its peer is bundled, for a browser cannot resolve the peer's imports.
  cpSync(join(project, 'node_modules/klog-parser/dist'), join(project, 'dist'), { recursive: true });
  writeFileSync(join(project, 'peer.js'), "export * from 'fast-check';");
  await build({
    config: false,
    entry: [join(project, 'peer.js')],
    outDir: join(project, 'dist'),
    format: 'esm',
    platform: 'browser',
    noExternal: [/./],
    silent: true,
  });
  const imports = { 'klog-parser': './dist/index.js', 'fast-check': './dist/peer.js' };
  for (const subpath of ['apiserver', 'cluster', 'triage', 'go', 'fast-check'])
    imports[`klog-parser/${subpath}`] = `./dist/${subpath}.js`;
  const page = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module">
    import { report, tryGenerators } from './report.mjs';
    const bytes = new Uint8Array(await (await fetch('api.log')).arrayBuffer());
    const run = async () => [await report(${loaded(MODULES, 'await import')}, bytes), tryGenerators(${loaded(GENERATORS, 'await import')}, ${RUNS})];
    await fetch('result', { method: 'POST', body: JSON.stringify(await run().catch(String)) });</script>`;
  const files = Object.fromEntries(
    ['api.log', 'report.mjs', ...readdirSync(join(project, 'dist')).map((name) => `dist/${name}`)].map((path) => [
      `/${path}`,
      join(project, path),
    ]),
  );
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') server.emit('result', JSON.parse(Buffer.concat(await request.toArray())));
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
    expect(await Promise.race([once(server, 'result'), browser])).toEqual([[EXPECTED, SHRUNK]]);
  } finally {
    browser.child.kill();
    await browser.catch(() => {});
    server.close();
  }
});
