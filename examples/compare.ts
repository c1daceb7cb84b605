// What a bad run logged that a good one did not. One of the two may be `-`, for standard input.
//   tsx examples/compare.ts good.log bad.log
import { comparePatterns, patterns, runAsync, type Pattern } from 'klog-parser';
import { readLogs } from './lib/input.js';
import { main, printLines } from './lib/terminal.js';

main(async ([goodPath, badPath, extra]) => {
  if (goodPath === undefined || badPath === undefined || extra !== undefined)
    throw new Error('Name two logs: the good run, then the bad one.');
  const good = await runAsync(readLogs([goodPath]), patterns());
  const bad = await runAsync(readLogs([badPath]), patterns());
  const { added, removed, changed } = comparePatterns(good, bad);
  await printLines([
    ...section(
      'Only in the bad run',
      added.map((pattern) => row(pattern, `${pattern.count}`)),
    ),
    ...section(
      'Much more or less often',
      changed.map(({ before, after }) => row(after, `${before.count} > ${after.count}`)),
    ),
    ...section(
      'Only in the good run',
      removed.map((pattern) => row(pattern, `${pattern.count}`)),
    ),
  ]);
});

function section(title: string, rows: readonly string[]): string[] {
  return [`${title}:`, ...(rows.length === 0 ? ['  nothing'] : rows), ''];
}

function row({ severity, file, template }: Pattern, counts: string): string {
  return `${counts.padStart(10)}  ${severity.padEnd(7)}  ${file}  ${template}`;
}
