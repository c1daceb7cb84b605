import { comparePatterns, patterns, runAsync, select, type NamedEntry, type Pattern } from 'klog-parser';
import { readInputs } from './lib/input.js';
import { main, noRecordsError, printLines } from './lib/terminal.js';

const USAGE = `What a bad run logged that a good one did not. Each is a log or a directory, and one may be -, for standard input.
  tsx examples/compare.ts GOOD BAD`;

main(USAGE, {}, async ([goodPath, badPath, extra]) => {
  if (goodPath === undefined || badPath === undefined || extra !== undefined)
    throw new Error('Name two logs: the good run, then the bad one.');
  const { added, removed, changed } = comparePatterns(await patternsIn(goodPath), await patternsIn(badPath));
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

async function patternsIn(path: string): Promise<Pattern[]> {
  const found = await runAsync(
    readInputs([path]),
    select(({ entry }: NamedEntry) => entry, patterns()),
  );
  if (found.length === 0) throw noRecordsError(` in ${path}`);
  return found;
}

function section(title: string, rows: readonly string[]): string[] {
  return [`${title}:`, ...(rows.length === 0 ? ['  nothing'] : rows), ''];
}

function row({ severity, file, template }: Pattern, counts: string): string {
  return `${counts.padStart(10)}  ${severity.padEnd(7)}  ${file}  ${template}`;
}
