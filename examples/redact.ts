import type { KlogEntry } from 'klog-parser';
import { readInputs } from './lib/input.js';
import { main, note, printable, warn, write } from './lib/terminal.js';
import { createRedactor } from './redact/redactor.js';

const USAGE = `Masks the IP addresses, the plain secrets and the chosen fields of a log. Read the result before you share it.
  tsx examples/redact.ts [--field NAME]... PATH... > shared.log`;

main(USAGE, { field: { type: 'string', multiple: true } }, async (paths, values) => {
  const { redact, counts, unmatchedNames } = createRedactor(values.field ?? []);
  // On a terminal, a log's control characters would be commands.
  const shown = (text: string): string => (process.stdout.isTTY ? text.replace(/[^\n]+/g, printable) : text);

  let isMidLine = false;
  let previous: KlogEntry | undefined;
  // No time is written, so any year will do.
  for await (const { file, entry } of readInputs(paths, { year: 2024 })) {
    const isUnreadable = entry.diagnostics.some(({ code }) => code === 'wrong-encoding' || code === 'compressed-input');
    if (isUnreadable) throw new Error(`${file} cannot be masked.`);
    const text = redact(entry);
    if (text === null) {
      warn(`${file}:${entry.lineNumber} is left out, because it could not be masked in place.`);
      process.exitCode = 1;
      continue;
    }
    const follows = previous !== undefined && entry.offset === previous.offset + previous.raw.length;
    await write(shown(isMidLine && !follows ? `\n${text}` : text));
    isMidLine = !text.endsWith('\n');
    previous = entry;
  }
  const masked = [...counts].map(([label, count]) => `${label} (${count})`).join(', ');
  note(`Masked: ${masked || 'nothing'}. Read the result before you share it.`);
  for (const name of unmatchedNames()) {
    const isList = name.includes(',');
    warn(`--field ${name} matched nothing.${isList ? ' Give each name its own --field.' : ''}`);
    if (isList) process.exitCode = 1;
  }
});
