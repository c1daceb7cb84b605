import type { Header } from '../../syntax/header/header.js';
import type { Settings } from '../options.js';
import type { Draft, Line, RecordDraft } from './state.js';

export function createRecordDraft(
  first: Line,
  header: Header,
  traceMarker: string | null,
  { collapsed }: Settings,
): RecordDraft {
  const isCollapsed = collapsed === 'auto' ? header.caller.padding !== 'kept' : collapsed;
  return { kind: 'record', first, header, traceMarker, isCollapsed, lines: null, limit: 'none' };
}

/**
 * The stage after the framer. It is an object and not a callback, because V8 would optimise a callback for one parser's
 * closure, and start again for the next parser.
 */
export interface DraftSink {
  add(draft: Draft): void;
}
