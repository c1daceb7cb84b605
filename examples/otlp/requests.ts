import type { KeyValue } from './values.js';

/** What each signal's request calls its three levels. */
export const SIGNALS = {
  logs: { resources: 'resourceLogs', scopes: 'scopeLogs', items: 'logRecords' },
  traces: { resources: 'resourceSpans', scopes: 'scopeSpans', items: 'spans' },
};
export type Signal = keyof typeof SIGNALS;

export interface Batch {
  readonly add: (resource: KeyValue[], item: object) => Promise<void>;
  readonly flush: () => Promise<void>;
}

/** Well below the few megabytes that receivers accept. */
const MAX_REQUEST_BYTES = 500_000;

/** Gathers items by resource, and sends them as requests of bounded size. */
export function createBatch(signal: Signal, send: (request: string) => Promise<void>): Batch {
  const names = SIGNALS[signal];
  const groups = new Map<string, { attributes: KeyValue[]; items: object[] }>();
  let bytes = 0;

  async function flush(): Promise<void> {
    const resources = [...groups.values()].map(({ attributes, items }) => ({
      resource: { attributes },
      [names.scopes]: [{ scope: { name: 'klog-parser' }, [names.items]: items }],
    }));
    groups.clear();
    bytes = 0;
    if (resources.length > 0) await send(JSON.stringify({ [names.resources]: resources }));
  }

  async function add(attributes: KeyValue[], item: object): Promise<void> {
    const key = JSON.stringify(attributes);
    const itemBytes = Buffer.byteLength(key + JSON.stringify(item));
    if (bytes + itemBytes > MAX_REQUEST_BYTES) await flush();
    const group = groups.get(key) ?? { attributes, items: [] };
    groups.set(key, group);
    group.items.push(item);
    bytes += itemBytes;
  }

  return { add, flush };
}

/** OTLP/HTTP. A receiver that drops part of a request still answers 200, and says so in the body. */
export async function post(endpoint: string, signal: Signal, body: string): Promise<void> {
  const url = `${endpoint.replace(/\/$/, '')}/v1/${signal}`;
  const response = await fetch(url, { method: 'POST', headers: { 'content-type': 'application/json' }, body }).catch(
    ({ message, cause }: Error) => {
      throw new Error(`Could not send to ${url}: ${(cause instanceof Error && cause.message) || message}`);
    },
  );
  const answer = await response.text();
  if (response.ok && !/"rejected\w+": *"?[1-9]/.test(answer)) return;
  const hint = response.status === 404 && signal === 'logs' ? ' If it takes no logs, give --only traces.' : '';
  throw new Error(`${url} answered ${response.status}: ${answer.trim().slice(0, 300)}${hint}`);
}
