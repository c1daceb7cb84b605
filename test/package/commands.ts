import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const OUTAGE = 'test/fixtures/outages/etcd-down';

export function shell(cwd, program, ...args) {
  try {
    return execFileSync(program, args, {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
      env: { ...process.env, NO_COLOR: '1' },
    });
  } catch (error) {
    // Compilers say what is wrong on standard output.
    throw new Error(`${error.message}\n${error.stdout ?? ''}`, { cause: error });
  }
}

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'klog-package-'));

/** An empty project outside the checkout, with these packages installed, logs to read and a program that reads them. */
export function createProject(folder, ...specs) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  cpSync('test/fixtures/captures/kube-apiserver-1.34-v2.log', join(folder, 'api.log'));
  cpSync(OUTAGE, join(folder, OUTAGE), { recursive: true });
  cpSync('test/package/report.mjs', join(folder, 'report.mjs'));
  shell(folder, 'npm', 'install', '--no-audit', '--no-fund', ...specs);
  return folder;
}
