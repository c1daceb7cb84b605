import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const shell = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe', env: { ...process.env, NO_COLOR: '1' } });

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'klog-package-'));

/** An empty project outside the checkout, with the package installed from `spec` and a log to read. */
export function createProject(folder, spec) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  cpSync('test/fixtures/captures/kube-apiserver-1.34-v2.log', join(folder, 'api.log'));
  shell(folder, 'npm', 'install', '--no-audit', '--no-fund', spec);
  return folder;
}
