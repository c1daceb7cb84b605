import { DATING_FLAGS, datingOptions, warnOfUnknownYear } from './lib/dating.js';
import { readInputs } from './lib/input.js';
import { main, printLines } from './lib/terminal.js';
import { rowsOf } from './sql/tables.js';

const USAGE = `Loads logs into DuckDB, then runs your query or writes Parquet. Needs npm ci --prefix examples/libraries.
  tsx examples/sql.ts [--query SQL] [--parquet FOLDER] [--year YEAR] [--time-zone ZONE] PATH...
  tsx examples/sql.ts --query "select file, count(*) from records where severity = 'error' group by all" api.log`;

main(USAGE, { ...DATING_FLAGS, query: { type: 'string' }, parquet: { type: 'string' } }, async (paths, flags) => {
  if ((flags.query ?? flags.parquet) === undefined) throw new Error('Give --query SQL, --parquet FOLDER or both.');
  const { openDatabase } = await import('./sql/database.js').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new Error('Install DuckDB first: npm ci --prefix examples/libraries');
  });

  const database = await openDatabase();
  let id = 0;
  for await (const named of readInputs(paths, datingOptions(flags))) {
    warnOfUnknownYear(named);
    if (named.entry.format !== 'blank') database.append(rowsOf(named.entry, { id: ++id, input: named.file }));
  }
  database.flush();

  if (flags.parquet !== undefined) await database.writeParquet(flags.parquet);
  if (flags.query === undefined) return;
  for await (const rows of database.query(flags.query)) {
    // Tabs separate the cells. `printLines` spells out the other control characters in the same way.
    await printLines(rows.map((cells) => cells.map((cell) => cell.replaceAll('\t', '\\u0009')).join('\t')));
  }
});
