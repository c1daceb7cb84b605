import { execFile, spawnSync } from 'node:child_process';

export const BUNDLES = 'node_modules/.cache/examples';
/** Starting tsx takes longer than a test, so these are bundled once. The others need tsx, or their own libraries. */
export const BUNDLED = ['compare', 'follow', 'ndjson', 'picture', 'redact', 'timeline', 'triage'];

const MAX_OUTPUT_BYTES = 1e8;

/** Node's arguments for an example. */
export function commandOf(name, args) {
  const script = BUNDLED.includes(name) ? [`${BUNDLES}/${name}.mjs`] : ['--import', 'tsx', `examples/${name}.ts`];
  return [...script, ...args];
}

export const environment = (extra = {}) => ({ ...process.env, NO_COLOR: undefined, FORCE_COLOR: undefined, ...extra });

export function example(name, args, input = '', extra = {}) {
  const options = { input, encoding: 'utf8', env: environment(extra), maxBuffer: MAX_OUTPUT_BYTES };
  return spawnSync(process.execPath, commandOf(name, args), options);
}

/** Runs an example without blocking, so that a server in the test can answer it. */
export function runExample(name, args, input = '') {
  return new Promise((resolve) => {
    const options = { env: environment(), maxBuffer: MAX_OUTPUT_BYTES };
    const child = execFile(process.execPath, commandOf(name, args), options, (_, stdout, stderr) =>
      resolve({ stdout, stderr, status: child.exitCode }),
    );
    // An example that refuses its arguments reads nothing.
    child.stdin.on('error', () => {}).end(input);
  });
}
