import {
  combine,
  comparePatterns,
  groupBy,
  patterns,
  runAsync,
  select,
  type NamedEntry,
  type Pattern,
} from 'klog-parser';
import { crashes, type Crash } from 'klog-parser/cluster';
import { readInputs } from './lib/input.js';
import { main, noRecordsError, printLines } from './lib/terminal.js';

const USAGE = `What a bad run logged that a good one did not. Each is a log or a directory, and one may be -, for standard input.
With --check, the exit status is 1 if the bad run has a new error, a new cause or a new crash.
  tsx examples/compare.ts [--check] GOOD BAD`;

main(USAGE, { check: { type: 'boolean' } }, async ([goodPath, badPath, extra], { check }) => {
  if (goodPath === undefined || badPath === undefined || extra !== undefined)
    throw new Error('Name two logs: the good run, then the bad one.');
  const [good, bad] = [await summarize(goodPath), await summarize(badPath)];
  const { added, removed, changed, addedCauses } = comparePatterns(good.patterns, bad.patterns);
  const knownCrashes = new Set(good.crashes.map(crashKey));
  const newCrashes = bad.crashes.filter((crash) => !knownCrashes.has(crashKey(crash)));

  const sections = {
    'Only in the bad run': added.map((pattern) => row(pattern.count, pattern)),
    'New causes': addedCauses.flatMap(({ pattern, causes }) =>
      causes.map(({ key, count }) => `${row(count, pattern)}: ${key}`),
    ),
    'New crashes': newCrashes.map(
      ({ count, kind, message }) => `${String(count).padStart(10)}  ${kind.padEnd(7)}  ${message}`,
    ),
    'Much more or less often': changed.map(({ before, after }) => row(`${before.count} > ${after.count}`, after)),
    'Only in the good run': removed.map((pattern) => row(pattern.count, pattern)),
  };
  await printLines(
    Object.entries(sections).flatMap(([title, rows]) => [`${title}:`, ...(rows.length > 0 ? rows : ['  nothing']), '']),
  );

  const hasNewError = added.some(({ severity }) => severity === 'error' || severity === 'fatal');
  if (check && (hasNewError || addedCauses.length > 0 || newCrashes.length > 0)) process.exitCode = 1;
});

async function summarize(path: string): Promise<{ patterns: Pattern[]; crashes: Crash[] }> {
  const entryOf = ({ entry }: NamedEntry) => entry;
  const byLog = groupBy(({ log }: NamedEntry) => log, select(entryOf, crashes()));
  const found = await runAsync(readInputs([path]), combine({ patterns: select(entryOf, patterns()), byLog }));
  const all = found.byLog.flatMap(({ value }) => value);
  if (found.patterns.length === 0 && !all.some(({ kind }) => kind === 'panic')) throw noRecordsError(` in ${path}`);
  return { patterns: found.patterns, crashes: all };
}

/** Addresses and ids differ from run to run. */
function crashKey({ kind, origin, message }: Crash): string {
  return `${kind} ${origin} ${message.replace(/\S*\d\S*/g, '*')}`;
}

function row(count: number | string, { severity, file, template }: Pattern): string {
  return `${String(count).padStart(10)}  ${severity.padEnd(7)}  ${file}  ${template}`;
}
