import { filter, runAsync, type NamedEntry } from 'klog-parser';
import { readLogs } from 'klog-parser/node';
import { formatTriage, triage } from 'klog-parser/triage';
import { inputsOf, READ_OPTIONS, WINDOW_FLAGS } from './lib/input.js';
import { main, noRecordsError, printLines, warn } from './lib/terminal.js';

const USAGE = `What is wrong in a cluster, likeliest cause first. Takes log files, exports and directories, such as a must-gather,
kind export logs, kubectl cluster-info dump or /var/log/pods.
  tsx examples/triage.ts [--since TIME] [--until TIME] [--top N] [--json] PATH...`;

main(USAGE, { ...WINDOW_FLAGS, top: { type: 'string' }, json: { type: 'boolean' } }, async (paths, flags) => {
  if (!/^[1-9]\d*$/.test(flags.top ?? '1')) throw new Error('--top takes how many of each list to show, such as 20.');

  const { since, until } = flags;
  const files = new Map<string | undefined, { name: string; hasKlog: boolean; textLines: number }>();
  function note({ log, entry, file }: NamedEntry): boolean {
    const seen = files.get(file) ?? { name: log.split(': ', 1).join(), hasKlog: false, textLines: 0 };
    files.set(file, seen);
    seen.hasKlog ||= entry.kind === 'record' || entry.format === 'go-panic';
    seen.textLines += Number(entry.kind === 'text' && entry.format !== 'blank');
    return true;
  }

  const result = await runAsync(readLogs(inputsOf(paths), { ...READ_OPTIONS, since, until }), filter(note, triage()));
  const warnings = result.unread.map(({ log, diagnostic }) => ({ file: log, problem: diagnostic.message }));
  for (const { file, problem } of warnings) warn(`${file}: ${problem}`);
  if (result.logs.length === 0) throw noRecordsError((since ?? until) ? ' in that time' : '');

  if (flags.json) {
    const seen = [...files.values()].filter(
      ({ name, hasKlog }) => hasKlog || !warnings.some(({ file }) => file === name),
    );
    const filesWithoutKlog = seen.filter(({ hasKlog }) => !hasKlog).map(({ name }) => name);
    const otherLines = seen.reduce((sum, { hasKlog, textLines }) => sum + (hasKlog ? textLines : 0), 0);
    const all = { ...result, filesWithoutKlog, warnings, otherLines };
    return printLines(JSON.stringify(all, null, 2).split('\n'));
  }
  await printLines(formatTriage(result, { top: flags.top === undefined ? undefined : Number(flags.top) }).split('\n'));
});
