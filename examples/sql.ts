// Loads logs into DuckDB, then runs your query or writes Parquet. Needs `npm ci --prefix examples/libraries`.
//   tsx examples/sql.ts --query "select file, count(*) from records where severity = 'error' group by all" api.log
//   tsx examples/sql.ts --parquet tables/ *.log.gz
import { parseArgs } from 'node:util';
import { DATING_FLAGS, datingOptions, reportUndated } from './lib/dating.js';
import { findInputs, readLog } from './lib/input.js';
import { main, printLines } from './lib/terminal.js';
import { rowsOf } from './sql/tables.js';

main(async (args) => {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...DATING_FLAGS, query: { type: 'string' }, parquet: { type: 'string' } },
  });
  if (flags.query === undefined && flags.parquet === undefined)
    throw new Error('Give --query SQL, --parquet FOLDER or both.');
  const paths = await findInputs(positionals);
  const { openDatabase } = await import('./sql/database.js').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'ERR_MODULE_NOT_FOUND'
      ? new Error('Install DuckDB first: npm ci --prefix examples/libraries')
      : error;
  });

  const database = await openDatabase();
  let [id, undated] = [0, 0];
  for (const input of paths) {
    for await (const entry of readLog(input, datingOptions(flags))) {
      if (entry.format === 'blank') continue;
      if (entry.timestamp?.year === null) undated++;
      database.append(rowsOf(entry, { id: ++id, input }));
    }
  }
  database.flush();
  reportUndated(undated);

  if (flags.parquet !== undefined) await database.writeParquet(flags.parquet);
  if (flags.query === undefined) return;
  for await (const rows of database.query(flags.query)) {
    // Tabs part the cells. `printLines` spells out the other control characters in the same way.
    await printLines(rows.map((cells) => cells.map((cell) => cell.replaceAll('\t', '\\u0009')).join('\t')));
  }
});
