import { findExportSign } from '../../envelope/export-sign.js';
import type { KlogEntry } from '../../model/entry.js';
import type { ParseOptions } from '../../parse/options.js';
import { findHeader } from '../../syntax/header/header.js';
import { parseKlog } from '../text.js';
import { MAX_LEADING_NOTES } from './document.js';
import { orderLines } from './line-order.js';
import { withoutAdvice } from './parse-rows.js';

/** Parses text that is no JSON document, oldest line first. */
export function parseLog(text: string, options: ParseOptions | undefined): KlogEntry[] {
  const lines = text.split(/(?<=\n)/);
  const csvHeader = findCsvHeader(lines);
  const turned = csvHeader === null ? orderLines(lines) : null;
  const ended = turned?.map((line) => (line.endsWith('\n') ? line : `${line}\n`));
  const entries = parseKlog(ended?.join('') ?? text, options);
  const at = entries.findIndex(({ format }) => format !== 'blank');
  const first = entries[at];
  // `parseKlog` judges by the first line. CSV may have a title, and a log may start with JSON, as a cluster's dump does.
  if (first?.kind === 'text' && (csvHeader !== null || findExportSign(first.message) === 'document')) {
    const advice = parseKlog(csvHeader ?? '')[0]?.diagnostics ?? [];
    entries[at] = { ...first, diagnostics: [...withoutAdvice(first.diagnostics), ...advice] };
  }
  return entries;
}

function findCsvHeader(lines: readonly string[]): string | null {
  for (const line of lines.slice(0, MAX_LEADING_NOTES)) {
    if (findHeader(line) >= 0) break;
    if (findExportSign(line) === 'csv') return line;
  }
  return null;
}
