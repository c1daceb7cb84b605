import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'tsup';
import { BUNDLED, BUNDLES } from './examples/run.js';

/** Vitest calls this once, before all tests. The examples and the docs are tested against the built package. */
export async function setup() {
  if (!isBuilt()) await build({ silent: true });
  await build({
    config: false,
    entry: BUNDLED.map((name) => `examples/${name}.ts`),
    outDir: BUNDLES,
    outExtension: () => ({ js: '.mjs' }),
    format: 'esm',
    splitting: false,
    silent: true,
  });
}

/** `npm ci` builds the package, and its declarations are slow to build again. */
function isBuilt() {
  const modifiedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync('src', { recursive: true }).map((name) => join('src', name));
  const builtMs = Math.min(...['dist/index.js', 'dist/index.d.ts'].map(modifiedMs));
  return [...sources, 'tsup.config.ts', 'tsconfig.json', 'package.json'].every((path) => modifiedMs(path) < builtMs);
}
