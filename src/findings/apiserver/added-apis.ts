import type { KlogEntry, Reducer, Timestamp } from '../../index.js';
import { toReducer } from '../../reducers/core/reducer.js';
import {
  emptyOrderedMap,
  entriesInOrder,
  unionInOrder,
  updateInOrder,
  type OrderedMap,
} from '../../reducers/structures/ordered-map.js';
import { processEvent } from './lifecycle.js';
import { API_ADDED } from './wording.js';

type Phase = 'startup' | 'later';

interface Api {
  groupVersion: string;
  phase: Phase;
  timestamp: Timestamp;
}

/**
 * A log may be folded in parts. Until a record of this part shows the phase, it is `null`, and `merge` takes it from
 * the part before.
 */
interface Additions {
  readonly phase: Phase | null;
  readonly firsts: OrderedMap<{ readonly phase: Phase | null; readonly timestamp: Timestamp }>;
}

/** Lists the first addition of each API, and whether the server was already serving at that time. */
export function addedApis(): Reducer<KlogEntry, Api[]> {
  return toReducer<Additions, KlogEntry, Api[]>({
    init: () => ({ phase: null, firsts: emptyOrderedMap() }),
    step(additions, entry, isOwned) {
      const { phase, firsts } = additions;
      const { message, timestamp } = entry;
      const [, group, version] = API_ADDED.exec(message) ?? [];
      if (version !== undefined && timestamp !== null) {
        const name = group ? `${group}/${version}` : version;
        return { phase, firsts: updateInOrder(firsts, name, (_, old) => old ?? { phase, timestamp }, isOwned) };
      }
      const event = processEvent(entry);
      return event === null ? additions : { phase: event.kind === 'serving' ? 'later' : 'startup', firsts };
    },
    merge: (earlier, later) => ({
      phase: later.phase ?? earlier.phase,
      firsts: unionInOrder(
        earlier.firsts,
        later.firsts,
        (old, { phase, timestamp }) => old ?? { phase: phase ?? earlier.phase, timestamp },
      ),
    }),
    finish: ({ firsts }) =>
      entriesInOrder(firsts).map(([name, { phase, timestamp }]) => ({
        groupVersion: String(name),
        phase: phase ?? 'startup',
        timestamp,
      })),
  });
}
