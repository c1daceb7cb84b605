import { createReadStream } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseKlogStream, tokenize, type KlogEntry } from 'klog-parser';
import { listFiles, readInputs, STDIN } from './lib/input.js';
import { main, printable, write } from './lib/terminal.js';

const USAGE = `Follows a growing file or a pipe, in colour. NO_COLOR and FORCE_COLOR overrule the terminal.
  kubectl logs -f kube-apiserver-node-1 | tsx examples/follow.ts
  tsx examples/follow.ts FILE`;

const POLL_MS = 200;
const SEVERITY_COLORS = { info: '32', warning: '1;33', error: '1;31', fatal: '1;37;41' };
const TOKEN_COLORS: Record<string, string> = {
  ...{ envelope: '2', date: '2', time: '2', pid: '2', punctuation: '2', text: '2', 'trace-id': '2' },
  ...{ file: '35', line: '35', key: '36', 'trace-name': '1', duration: '33' },
};
const usesColor = !process.env['NO_COLOR'] && (process.stdout.isTTY || Boolean(process.env['FORCE_COLOR']));

main(USAGE, {}, async (paths) => {
  const [path = STDIN, extra] = await listFiles(paths);
  if (extra !== undefined) throw new Error('Name one log to follow.');
  if (path.endsWith('.gz')) {
    for await (const { entry } of readInputs([path])) await write(highlight(entry));
    return;
  }
  const input = path === STDIN ? process.stdin : (await stat(path)).isFile() ? tail(path) : createReadStream(path);
  for await (const entry of parseKlogStream(input, { flushAfterMs: POLL_MS / 2 })) await write(highlight(entry));
});

function highlight({ raw, severity }: KlogEntry): string {
  let line = '';
  for (const { kind, text } of tokenize(raw)) {
    const isLoud = kind === 'severity' || (kind === 'message' && severity !== 'info');
    const color = isLoud && severity !== null ? SEVERITY_COLORS[severity] : TOKEN_COLORS[kind];
    if (kind === 'newline') line += '\n';
    else line += usesColor && color ? `\x1b[${color}m${printable(text)}\x1b[0m` : printable(text);
  }
  return line.endsWith('\n') ? line : `${line}\n`;
}

/** A file's bytes, and those that are added later. Starts again if the file is truncated. */
async function* tail(path: string): AsyncIterable<Uint8Array> {
  const file = await open(path);
  try {
    for (let position = 0; ;) {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(1 << 16), position });
      position += bytesRead;
      if (bytesRead > 0) yield buffer.subarray(0, bytesRead);
      else if ((await file.stat()).size < position) position = 0;
      else await sleep(POLL_MS);
    }
  } finally {
    await file.close();
  }
}
