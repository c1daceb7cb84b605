import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile, functionsWithoutExample, publicDeclarations } from './compile.js';
import { runExamples, runModule } from './examples.js';
import { brokenLinksOf } from './links.js';

const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending) && !name.startsWith('api/') && !name.includes('node_modules'))
    .map((name) => join(folder, name));
const PAGES = ['README.md', 'CONTRIBUTING.md', 'SECURITY.md', ...filesIn('docs', '.md')];
/** These need DuckDB, so test/libraries compiles them. */
const NEEDS_LIBRARIES = /^examples.(?:sql|libraries)/;
const EXAMPLES = filesIn('examples', '.ts').filter((path) => !NEEDS_LIBRARIES.test(path));

/** Each TypeScript block, with the output that is shown under it, if any. */
function blocksOf(path, text = readFileSync(path, 'utf8')) {
  return [...text.matchAll(/```ts\n([^]*?)```\n(?:\n```text\n([^]*?)```)?/g)].map(([, code, output], index) => ({
    name: `${path} ${index + 1}`,
    code,
    output,
  }));
}

const SUBPATHS = ['apiserver', 'cluster', 'triage', 'node', 'go', 'fast-check'];
const MODULES = ['klog-parser', ...SUBPATHS.map((name) => `klog-parser/${name}`)];
const importAll = async (name) => `import { ${Object.keys(await import(name))} } from '${name}';`;

// Examples in comments leave out their imports and the log that they read.
const IMPORTS = `import * as fc from 'fast-check'; ${(await Promise.all(MODULES.map(importAll))).join('')}`;
const PRELUDE = `${IMPORTS} declare const text: string, otherText: string;\n`;
const pageBlocks = PAGES.flatMap((path) => blocksOf(path));
const commentBlocks = filesIn('src', '.ts').flatMap((path) =>
  blocksOf(path, readFileSync(path, 'utf8').replace(/^ \* ?/gm, '')),
);

test('the examples, the type tests and all code in the docs compile against the built package', () => {
  const sources = [
    ...pageBlocks.map(({ name, code }) => [name, code]),
    ...commentBlocks.map(({ name, code }) => [name, PRELUDE + code]),
  ];
  expect(Math.min(pageBlocks.length, commentBlocks.length)).toBeGreaterThan(10);
  expect(compile([...EXAMPLES, 'test/docs/inference.ts'], Object.fromEntries(sources))).toEqual([]);
});

test.each(pageBlocks.filter(({ output }) => output))('$name prints what the page shows', ({ code, output }) => {
  expect(runModule(code)).toMatchObject({ stdout: output, stderr: '' });
});

test('each example in a comment runs, and prints what the comments after its console.log calls say', () => {
  const outcomes = runExamples(
    IMPORTS,
    commentBlocks.map(({ code }) => code),
  );
  const oneLine = (text) => text.replace(/\s+/g, ' ').trim();
  commentBlocks.forEach(({ name, code }, index) => {
    const { printed, error } = outcomes[index];
    const promised = [...code.matchAll(/console\.log\(.*; \/\/ (.*)/g)].map(([, text]) => oneLine(text));
    expect.soft(error, name).toBeNull();
    expect.soft(printed.map(oneLine), name).toEqual(expect.arrayContaining(promised));
  });
});

test.each(['index', ...SUBPATHS])('every function of %s has an example', (name) => {
  expect(functionsWithoutExample(`dist/${name}.d.ts`)).toEqual([]);
});

test.each(PAGES)('%s has no broken link', (path) => expect(brokenLinksOf(path)).toEqual([]));

test.each(['index', ...SUBPATHS])('the declarations of %s match their snapshot', async (name) => {
  await expect(publicDeclarations(`dist/${name}.d.ts`)).toMatchFileSnapshot(`../api/${name}.d.ts.snap`);
});
