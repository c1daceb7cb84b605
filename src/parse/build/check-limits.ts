import { report, type Diagnosed } from '../../model/diagnostic.js';
import type { Draft } from '../shared/draft.js';

/** Reports an entry that a limit ended. */
export function checkLimits(draft: Draft, found: Diagnosed): void {
  const limit = draft.first.ending === 'limit' ? 'length' : draft.kind === 'record' ? draft.limit : 'none';
  if (limit === 'none') return;
  const cause =
    limit === 'length'
      ? 'The entry is longer than `maxEntryLength`; the rest follows as text. Raise the limit to keep it whole.'
      : 'Too much of other writers waited behind this record; any rest follows as text. Parse its writer alone.';
  report(found, 'entry-too-long', cause);
}
