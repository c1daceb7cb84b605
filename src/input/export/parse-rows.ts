import type { EnvelopeFormat } from '../../envelope/layer.js';
import { toLayer } from '../../envelope/row/to-layer.js';
import type { Diagnostic } from '../../model/diagnostic.js';
import type { KlogEntry } from '../../model/entry.js';
import type { Settings } from '../../parse/options.js';
import type { Item } from '../../parse/split/item-splitter.js';
import { parseLayeredLines } from '../lines.js';
import type { Row } from './row.js';

const ROW: Pick<EnvelopeFormat, 'name' | 'trust'> = { name: 'row', trust: 'sure' };

/** Parses rows in the order given. A row's diagnostic goes to the entry that it starts. */
export function parseRows(rows: readonly Row[], settings: Settings): KlogEntry[] {
  // Docker keeps the newline of a whole line. If no row has one, another collector wrote them.
  const keepsNewlines = rows.some(({ isDocker, text }) => isDocker === true && text.endsWith('\n'));
  const items = rows.map((row) => itemOfRow(row, keepsNewlines));
  if (!rows.some(({ diagnostic }) => diagnostic)) return parseLayeredLines(items, settings);

  // `where` would drop a text entry before it has its diagnostic.
  const { where } = settings;
  const entries = parseLayeredLines(items, { ...settings, where: null }).map((entry) => {
    const diagnostic = rows[entry.lineNumber - 1]?.diagnostic;
    return diagnostic ? { ...entry, diagnostics: [...withoutAdvice(entry.diagnostics), diagnostic] } : entry;
  });
  if (where === null) return entries;
  return entries.filter((entry) => (entry.kind === 'record' ? where(entry) : entry.diagnostics.length > 0));
}

/** `export-file` would send the caller to the function that they have just called. */
export function withoutAdvice(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ code }) => code !== 'export-file');
}

function itemOfRow({ text, members, isDocker, isTextless }: Row, keepsNewlines: boolean): Item {
  if (members === null) return { text, wrapping: null };
  const layer = toLayer(members, null);
  const isPartial = !isTextless && (layer.isPartial === true || (keepsNewlines && isDocker && !text.endsWith('\n')));
  // A row without text continues no record, so it gets a writer that has none.
  const writer = isTextless ? 'row without text' : layer.writer;
  return { text, wrapping: { format: ROW, layer: { ...layer, writer, isPartial } } };
}
