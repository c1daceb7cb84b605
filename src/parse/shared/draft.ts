import type { TextEntry } from '../../model/entry.js';
import type { Header } from '../../syntax/header/header.js';
import type { JsonRecord } from '../../syntax/json/record.js';
import type { Settings } from '../options.js';
import type { GatheredLines } from './gathered-lines.js';
import type { Line } from './line.js';

/** The lines of one entry, before their body is read. */
export type Draft = RecordDraft | JsonDraft | TextDraft;

export interface RecordDraft {
  readonly kind: 'record';
  readonly first: Line;
  readonly header: Header;
  /** What each line of its Trace block starts with, if it is one. */
  readonly traceMarker: string | null;
  /** Whether the record's own newlines may have become spaces. */
  readonly isCollapsed: boolean;
  /** All its lines, unless `first` holds them. */
  lines: GatheredLines | null;
  /** The limit that ended it before its time. */
  limit: 'none' | 'length' | 'waiting';
}

export function createRecordDraft(
  first: Line,
  header: Header,
  traceMarker: string | null,
  { collapsed }: Settings,
): RecordDraft {
  const isCollapsed = collapsed === 'auto' ? header.caller.padding !== 'kept' : collapsed;
  return { kind: 'record', first, header, traceMarker, isCollapsed, lines: null, limit: 'none' };
}

export interface JsonDraft {
  readonly kind: 'json';
  readonly first: Line;
  readonly json: JsonRecord;
}

export interface TextDraft {
  readonly kind: 'text';
  readonly first: Line;
  readonly format: TextEntry['format'];
}

/** A line that its collector split. It keeps a place in the queue for whatever it turns out to be. */
export interface PartialDraft {
  readonly kind: 'partial';
  readonly first: Line;
  readonly parts: GatheredLines;
}

/** The stage after the framer. An object and not a callback: V8 would optimise for one parser's closure alone. */
export interface DraftSink {
  add(draft: Draft): void;
}
