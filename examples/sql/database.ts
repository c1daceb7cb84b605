import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance, LIST, VARCHAR, type DuckDBAppender } from '../libraries/duckdb.js';
import { TABLES, type Cell, type Rows, type Table } from './tables.js';

/** An empty database in memory, with the tables. */
export async function openDatabase() {
  const instance = await DuckDBInstance.create(':memory:', {
    // JSON and Parquet are built in, and reading a log should fetch nothing.
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
    // Where tables that outgrow the memory go. DuckDB makes the folder when it needs it.
    temp_directory: join(tmpdir(), `klog-sql-${crypto.randomUUID()}`),
  });
  const connection = await instance.connect();
  process.once('exit', () => {
    connection.closeSync();
    instance.closeSync();
  });
  const tables: { name: Table; columns: [string, string][]; appender: DuckDBAppender }[] = [];
  for (const name of Object.keys(TABLES) as Table[]) {
    const columns = Object.entries(TABLES[name]);
    await connection.run(`CREATE TABLE ${name} (${columns.map((column) => column.join(' ')).join(', ')})`);
    tables.push({ name, columns, appender: await connection.createAppender(name) });
  }

  return {
    append(rows: Rows): void {
      for (const { name, columns, appender } of tables) {
        for (const row of (rows[name] ?? []) as Record<string, Cell>[]) {
          for (const [column, type] of columns) bind(appender, row[column], type);
          appender.endRow();
        }
      }
    },
    /** Makes what was appended visible to queries. */
    flush(): void {
      for (const { appender } of tables) appender.flushSync();
    },
    async writeParquet(folder: string): Promise<void> {
      await mkdir(folder, { recursive: true });
      for (const { name } of tables) {
        await connection.run(`COPY ${name} TO $1 (FORMAT parquet)`, [join(folder, `${name}.parquet`)]);
      }
    },
    /** The column names, then the rows in batches, all as text. */
    async *query(sql: string): AsyncIterable<string[][]> {
      const result = await connection.stream(sql);
      yield [result.columnNames()];
      for await (const rows of result.yieldRows()) yield rows.map((row) => row.map((cell) => String(cell ?? 'NULL')));
    },
  };
}

/** Values are handed over one by one, so log text never becomes part of a statement. */
function bind(appender: DuckDBAppender, cell: Cell, type: string): void {
  // A damaged header can hold a number that no column could.
  const isTooLarge = type === 'BIGINT' && !Number.isSafeInteger(cell);
  if (cell === null || cell === undefined || isTooLarge) appender.appendNull();
  else if (typeof cell === 'number') appender.appendDouble(cell);
  else if (typeof cell === 'string') appender.appendVarchar(cell);
  else appender.appendList(cell, LIST(VARCHAR));
}
