import { combine, fieldText, select, take, type KlogEntry, type Reducer, type Timestamp } from '../../index.js';
import { toReducer } from '../../reducers/core/reducer.js';
import {
  emptyOrderedMap,
  entriesInOrder,
  unionInOrder,
  updateInOrder,
  type OrderedMap,
} from '../../reducers/structures/ordered-map.js';
import { referenceField } from '../shared/reference-field.js';
import { addedApis } from './added-apis.js';
import {
  API_SKIPPED,
  CLUSTER_IP,
  CLUSTER_IPS_FIELD,
  QUOTA_EVALUATOR,
  SERVICE_ALLOCATED,
  SERVICE_FIELD,
} from './wording.js';

/** The result of {@link inventory}. */
export interface Inventory {
  /** The Services that were given cluster IPs, with one item for each allocation. */
  services: {
    /** The Service, as `namespace/name`. */
    service: string;
    /** The addresses that it was given. */
    ips: string[];
    /** When they were allocated. */
    timestamp: Timestamp;
  }[];
  /** The APIs that the server added, each listed once. */
  apis: {
    /** The group and the version, such as `apps/v1`. For the core group it is `v1`. */
    groupVersion: string;
    /** This is `'later'` if the log shows that the server was already serving, as it is when a CRD is installed. */
    phase: 'startup' | 'later';
    /** When it was first added. */
    timestamp: Timestamp;
  }[];
  /** The APIs that the server skipped because they have no resources. */
  skippedApis: string[];
  /** The resources for which a quota evaluator was added, which happens when one is first written. */
  quotaEvaluators: string[];
}

/**
 * Lists the Services, APIs and quota evaluators that the server set up, in the order in which they first appear.
 *
 * @example
 * ```ts
 * const { apis } = run(parseKlog(text), inventory());
 * console.log(apis.filter(({ phase }) => phase === 'later').map(({ groupVersion }) => groupVersion));
 * ```
 */
export function inventory(): Reducer<KlogEntry, Inventory> {
  return combine({
    services: select(allocatedService, take<Service>(Infinity)),
    apis: addedApis(),
    skippedApis: distinctNames(API_SKIPPED),
    quotaEvaluators: distinctNames(QUOTA_EVALUATOR),
  });
}

type Service = Inventory['services'][number];

function allocatedService(entry: KlogEntry): Service | null {
  const { message, timestamp } = entry;
  if (message !== SERVICE_ALLOCATED || timestamp === null) return null;
  const ips = [...(fieldText(entry, CLUSTER_IPS_FIELD) ?? '').matchAll(CLUSTER_IP)].flatMap(([, ip]) => ip ?? []);
  return { service: referenceField(entry, SERVICE_FIELD) ?? '', ips, timestamp };
}

function distinctNames(wording: RegExp): Reducer<KlogEntry, string[]> {
  const distinct = toReducer<OrderedMap<null>, string, string[]>({
    init: emptyOrderedMap,
    step: (names, name, isOwned) => updateInOrder(names, name, () => null, isOwned),
    merge: (earlier, later) => unionInOrder(earlier, later, () => null),
    finish: (names) => entriesInOrder(names).map(([name]) => String(name)),
  });
  return select((entry: KlogEntry) => wording.exec(entry.message)?.[1], distinct);
}
