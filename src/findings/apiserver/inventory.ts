import {
  combine,
  fieldText,
  mapResult,
  select,
  take,
  type KlogEntry,
  type Reducer,
  type Timestamp,
} from '../../index.js';
import { processEvent, type Event, type ProcessEvent } from './lifecycle.js';
import {
  API_ADDED,
  API_SKIPPED,
  CLUSTER_IP,
  CLUSTER_IPS_FIELD,
  QUOTA_EVALUATOR,
  SERVICE_ALLOCATED,
  SERVICE_FIELD,
} from './wording.js';

/**
 * What was installed, in order of first appearance. The core group's `groupVersion` is `v1`.
 *
 * @example
 * ```ts
 * const { apis } = run(parseKlog(text), inventory());
 * console.log(apis.filter(({ phase }) => phase === 'later').map(({ groupVersion }) => groupVersion));
 * ```
 */
export function inventory(): Reducer<
  KlogEntry,
  {
    services: { service: string; ips: string[]; timestamp: Timestamp }[];
    apis: { groupVersion: string; phase: 'startup' | 'later'; timestamp: Timestamp }[];
    skippedApis: string[];
    quotaEvaluators: string[];
  }
> {
  return combine({
    services: select(allocatedService, take<Service>(Infinity)),
    apis: mapResult(
      select((entry: KlogEntry) => addedApi(entry) ?? processEvent(entry), take<ApiEvent>(Infinity)),
      firstAdditions,
    ),
    skippedApis: distinctNames(API_SKIPPED),
    quotaEvaluators: distinctNames(QUOTA_EVALUATOR),
  });
}

interface Service {
  service: string;
  ips: string[];
  timestamp: Timestamp;
}

interface Api {
  groupVersion: string;
  phase: 'startup' | 'later';
  timestamp: Timestamp;
}

type ApiEvent = Event<'added'> | ProcessEvent;

function allocatedService(entry: KlogEntry): Service | null {
  const { message, timestamp } = entry;
  if (message !== SERVICE_ALLOCATED || timestamp === null) return null;
  const ips = [...(fieldText(entry, CLUSTER_IPS_FIELD) ?? '').matchAll(CLUSTER_IP)].flatMap(([, ip]) => ip ?? []);
  return { service: serviceName(entry), ips, timestamp };
}

/** A reference is `ns/name` in text logs and an object in JSON ones. */
function serviceName(entry: KlogEntry): string {
  const { namespace, name } = Object(entry.fields[SERVICE_FIELD]) as Record<string, unknown>;
  return typeof namespace === 'string' && typeof name === 'string'
    ? `${namespace}/${name}`
    : (fieldText(entry, SERVICE_FIELD) ?? '');
}

function addedApi({ message, timestamp }: KlogEntry): ApiEvent | null {
  const [, group, version] = API_ADDED.exec(message) ?? [];
  if (version === undefined || timestamp === null) return null;
  return { kind: 'added', text: group ? `${group}/${version}` : version, timestamp };
}

function firstAdditions(events: readonly ApiEvent[]): Api[] {
  const apis = new Map<string, Api>();
  let phase: Api['phase'] = 'startup';
  for (const { kind, text, timestamp } of events) {
    if (kind !== 'added') phase = kind === 'serving' ? 'later' : 'startup';
    else if (!apis.has(text)) apis.set(text, { groupVersion: text, phase, timestamp });
  }
  return [...apis.values()];
}

function distinctNames(wording: RegExp): Reducer<KlogEntry, string[]> {
  const names = select((entry: KlogEntry) => wording.exec(entry.message)?.[1], take<string>(Infinity));
  return mapResult(names, (all) => [...new Set(all)]);
}
