import { execFile } from 'node:child_process';

/** Runs an example without blocking, so that a server in the test can answer it. */
export function runExample(name, args, input = '') {
  return new Promise((resolve) => {
    const command = ['--import', 'tsx', `examples/${name}.ts`, ...args];
    const child = execFile(process.execPath, command, { maxBuffer: 1e8 }, (_, stdout, stderr) =>
      resolve({ stdout, stderr, status: child.exitCode }),
    );
    // An example that refuses its arguments reads nothing.
    child.stdin.on('error', () => {}).end(input);
  });
}
