import { printLines } from '../lib/terminal.js';
import type { KeyValue } from './attributes.js';
import { withRetries } from './retry.js';

/** What each signal's request calls its three levels. */
const SIGNALS = {
  logs: { resources: 'resourceLogs', scopes: 'scopeLogs', items: 'logRecords' },
  traces: { resources: 'resourceSpans', scopes: 'scopeSpans', items: 'spans' },
};
type Signal = keyof typeof SIGNALS;

/** Well below the few megabytes that receivers accept. */
const MAX_REQUEST_BYTES = 500_000;

/** Gathers items by resource, and posts or prints them as requests of bounded size. */
export function createBatch(signal: Signal, endpoint: string | undefined) {
  const names = SIGNALS[signal];
  const groups = new Map<string, { attributes: KeyValue[]; items: object[] }>();
  let bytes = 0;

  async function flush(): Promise<void> {
    if (groups.size === 0) return;
    const resources = [...groups.values()].map(({ attributes, items }) => ({
      resource: { attributes },
      [names.scopes]: [{ scope: { name: 'klog-parser' }, [names.items]: items }],
    }));
    groups.clear();
    bytes = 0;
    const request = JSON.stringify({ [names.resources]: resources });
    await (endpoint === undefined ? printLines([request]) : post(endpoint, signal, request));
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

/** OTLP/HTTP. A 200 proves little: a login page gives one, and so does a receiver that drops part of the request. */
async function post(endpoint: string, signal: Signal, body: string): Promise<void> {
  const url = `${endpoint.replace(/\/$/, '')}/v1/${signal}`;
  const headers = { 'content-type': 'application/json' };
  // Following a redirect would turn the request into a GET, without its body.
  const send = (): Promise<Response> =>
    fetch(url, { method: 'POST', headers, body, redirect: 'manual' }).catch((error: Error) => {
      throw new Error(`Could not send to ${url}: ${(error.cause as Error | undefined)?.message || error.message}`);
    });
  const response = await withRetries(send);
  const answer = (await response.text()).trim();
  const isOtlp = /^$|^\{[^]*\}$/.test(answer) && !response.headers.get('content-type')?.includes('html');
  if (response.ok && isOtlp && !/"rejected\w+": *"?[1-9]/.test(answer)) return;
  const location = response.headers.get('location');
  if (location !== null) throw new Error(`${url} redirects to ${location}. Give the receiver's own address.`);
  if (response.ok && !isOtlp) throw new Error(`${url} is no OTLP receiver. It answered: ${answer.slice(0, 300)}`);
  const hint = response.status === 404 && signal === 'logs' ? ' If it takes no logs, give --only traces.' : '';
  throw new Error(`${url} answered ${response.status}: ${answer.slice(0, 300)}${hint}`);
}
