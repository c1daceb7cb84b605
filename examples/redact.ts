// Masks the IP addresses and the chosen fields of a log that is to be shared. The rest stays as it was written.
//   tsx examples/redact.ts --field user --field token kube-apiserver.log > shared.log
import { parseArgs } from 'node:util';
import type { KlogEntry } from 'klog-parser';
import { findInputs, readLog } from './lib/input.js';
import { main, printable, write } from './lib/terminal.js';
import { createRedactor } from './redact/redactor.js';

main(async (args) => {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { field: { type: 'string', multiple: true } },
  });
  const redact = createRedactor(values.field ?? []);
  // On a terminal, a log's control characters would be commands.
  const shown = (text: string): string => (process.stdout.isTTY ? text.replace(/[^\n]+/g, printable) : text);

  let isMidLine = false;
  for (const path of await findInputs(positionals)) {
    let previous: KlogEntry | undefined;
    // No time is written, so any year will do.
    for await (const entry of readLog(path, { year: 2024 })) {
      const unreadable = entry.diagnostics.find(({ code }) => code === 'wrong-encoding' || code === 'compressed-input');
      if (unreadable) throw new Error(`${path} cannot be masked. ${unreadable.message}`);
      const text = redact(entry);
      if (text === null) {
        console.error(`${printable(path)}:${entry.lineNumber} is left out, because it could not be masked in place.`);
        process.exitCode = 1;
        continue;
      }
      const follows = previous !== undefined && entry.offset === previous.offset + previous.raw.length;
      await write(shown(isMidLine && !follows ? `\n${text}` : text));
      isMidLine = !text.endsWith('\n');
      previous = entry;
    }
  }
});
