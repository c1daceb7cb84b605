import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseKlogStream, tokenize, type KlogEntry } from 'klog-parser';
import { followLog, readLog } from 'klog-parser/node';
import { listFiles, STDIN } from './lib/input.js';
import { main, printable, warn, write } from './lib/terminal.js';

const USAGE = `Follows a pipe, or a file as it grows and is rotated, in colour.
NO_COLOR and FORCE_COLOR overrule the terminal.
  kubectl logs -f kube-apiserver-node-1 | tsx examples/follow.ts
  tsx examples/follow.ts FILE`;

const PAUSE_MS = 100;
const SEVERITY_COLORS = { info: '32', warning: '1;33', error: '1;31', fatal: '1;37;41' };
const TOKEN_COLORS: Record<string, string> = {
  ...{ envelope: '2', date: '2', time: '2', pid: '2', punctuation: '2', text: '2', 'trace-id': '2' },
  ...{ file: '35', line: '35', key: '36', 'trace-name': '1', duration: '33' },
};
const usesColor = !process.env['NO_COLOR'] && (process.stdout.isTTY || Boolean(process.env['FORCE_COLOR']));

main(USAGE, {}, async (paths) => {
  const [path = STDIN, extra] = await listFiles(paths);
  if (extra !== undefined) throw new Error('Name one log to follow.');
  if (path === STDIN || !(await stat(path)).isFile()) return show(readLog(path));

  for await (const { entries } of followLog(path, { flushAfterMs: PAUSE_MS })) {
    for (const entry of entries) {
      // An entry without text says that lines may be missing, or that followLog cannot follow such a file.
      const notice = entry.raw === '' ? entry.diagnostics[0] : undefined;
      if (notice === undefined) await write(highlight(entry));
      else if (notice.code === 'lines-missed') warn(notice.message);
      else if (notice.code === 'compressed-input') await show(readLog(path));
      else await show(parseKlogStream(tail(path), { flushAfterMs: PAUSE_MS }));
    }
  }
});

async function show(entries: AsyncIterable<KlogEntry>): Promise<void> {
  for await (const entry of entries) await write(highlight(entry));
}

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

/** A file's bytes, and those that are added later. It serves for the UTF-16 that PowerShell's `>` writes. */
async function* tail(path: string): AsyncIterable<Buffer> {
  for (let start = 0; ; await sleep(PAUSE_MS)) {
    if ((await stat(path)).size < start) start = 0;
    for await (const chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
      start += chunk.length;
      yield chunk;
    }
  }
}
