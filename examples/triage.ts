import { stat } from 'node:fs/promises';
import { runAsync, type NamedEntry } from 'klog-parser';
import { readLogs } from 'klog-parser/node';
import { formatTriage, isEvidence, triage, type Problem } from 'klog-parser/triage';
import { inputsOf, READ_OPTIONS, STDIN, WINDOW_FLAGS } from './lib/input.js';
import { counted, main, noRecordsError, printLines, warn } from './lib/terminal.js';

const USAGE = `What is wrong in a cluster, likeliest cause first. Takes log files, exports and directories, such as a must-gather,
kind export logs, kubectl cluster-info dump or /var/log/pods.
  tsx examples/triage.ts [--since TIME] [--until TIME] [--top N] [--json] PATH...
  tsx examples/triage.ts --show ID PATH...                 prints the lines of the problem with that id
  tsx examples/triage.ts --check [--allow ID]... PATH...   exits with 2 if there is any other problem`;

const FLAGS = {
  ...WINDOW_FLAGS,
  top: { type: 'string' },
  json: { type: 'boolean' },
  show: { type: 'string' },
  check: { type: 'boolean' },
  allow: { type: 'string', multiple: true },
} as const;

type Entries = Iterable<NamedEntry> | AsyncIterable<NamedEntry>;

main(USAGE, FLAGS, async (paths, flags) => {
  if (!/^[1-9]\d*$/.test(flags.top ?? '1')) throw new Error('--top takes how many of each list to show, such as 20.');
  if (flags.allow !== undefined && !flags.check) throw new Error('--allow is for --check. Give both.');
  if (flags.show !== undefined && (flags.check || flags.json)) throw new Error('--show prints lines, and goes alone.');

  const inputs = inputsOf(paths);
  const { since, until } = flags;
  const read = (): Entries => readLogs(inputs, { ...READ_OPTIONS, since, until });
  const kept = flags.show !== undefined && (await hasPipe(inputs)) ? await toArray(read()) : null;
  const result = await runAsync(kept ?? read(), triage());

  const { problems, brief, logs, coverage, unread } = result;
  for (const { log, diagnostic } of unread) warn(`${log}: ${diagnostic.message}`);
  if (logs.length === 0 && coverage.foreignRecords === 0) {
    throw noRecordsError((since ?? until) === undefined ? '' : ' in that time');
  }

  if (flags.show !== undefined) {
    const problem = [...problems, ...brief].find(({ id }) => id === flags.show);
    if (problem === undefined)
      throw new Error(`No problem has the id ${flags.show}. The report gives each in brackets.`);
    return printEvidence(kept ?? read(), problem);
  }
  const top = flags.top === undefined ? undefined : Number(flags.top);
  await printLines((flags.json ? JSON.stringify(result, null, 2) : formatTriage(result, { top })).split('\n'));

  const refused = flags.check ? problems.filter(({ id }) => !flags.allow?.includes(id)) : [];
  if (refused.length === 0) return;
  console.error(`${counted(refused.length, 'problem')} not allowed: ${refused.map(({ id }) => id).join(' ')}`);
  process.exitCode = 2;
});

/** `--show` reads its input twice, and a pipe can only be read once. */
async function hasPipe(inputs: readonly string[]): Promise<boolean> {
  const stats = await Promise.all(inputs.map((path) => stat(path).catch(() => null)));
  return inputs.includes(STDIN) || stats.some((found) => found?.isFile() === false && !found.isDirectory());
}

async function toArray(entries: Entries): Promise<NamedEntry[]> {
  const all: NamedEntry[] = [];
  for await (const named of entries) all.push(named);
  return all;
}

/** Prints as `grep -n` does. A panic comes with its stack. */
async function printEvidence(entries: Entries, problem: Problem): Promise<void> {
  let panickingLog: string | null = null;
  for await (const { log, entry, file, line } of entries) {
    const isInStack: boolean = log === panickingLog && (entry.format === 'go-panic' || entry.format === 'blank');
    const isShown: boolean = isInStack || isEvidence(entry, problem);
    panickingLog = isInStack || (isShown && entry.format === 'go-panic') ? log : null;
    if (isShown) await printLines(`${file ?? log}:${line ?? ''}: ${entry.raw.trimEnd()}`.split(/\r?\n/));
  }
}
