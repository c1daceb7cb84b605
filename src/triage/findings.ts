// Runs the reducers of `/apiserver` and `/cluster` on a log, and puts their results into words.
import { hasFailed } from '../findings/apiserver/http-requests.js';
import { httpRequest, stalls, startups, webhookFailures, type HttpRequest } from '../findings/apiserver/index.js';
import { leaderElections, podProblems, throttling, watchFailures } from '../findings/cluster/index.js';
import { ANY_LEASE_LINE } from '../findings/cluster/lease-line.js';
import { ANY_POD_PRINTF } from '../findings/cluster/pod-problems.js';
import { POD, THROTTLE, UNHANDLED_ERROR, WATCH } from '../findings/cluster/wording.js';
import { anyOf } from '../findings/shared/text.js';
import {
  combine,
  count,
  countBy,
  select,
  type KlogEntry,
  type KlogRecord,
  type ResultOf,
  type Timestamp,
} from '../index.js';
import { listCounts } from '../reducers/summaries/bounded-counts.js';
import { rangeOfTimes } from '../reducers/summaries/time-range.js';
import { firstLine } from '../support/strings.js';
import type { Episode } from './episodes.js';
import type { Log } from './log-state.js';
import type { Finding, Triage } from './result.js';
import { commonest, counted, firstFew, keysOf, seconds, sumCounts } from './text.js';
import { spanOf, toRange } from './time.js';
import { textOf } from './title.js';
import * as SERVER from '../findings/apiserver/wording.js';

type Kind = keyof Triage['findings'];
export type LogFindings = ResultOf<ReturnType<typeof logFindings>>;

/** `weight` orders the findings of one kind: the heaviest first, by its first number and then its second. */
type Weighed = Omit<Finding, 'log'> & { readonly weight: readonly [number, number?] };
export type RankedFinding = Weighed & { readonly kind: Kind; readonly log: string };

const MAX_OF_A_KIND = 1000;

export function logFindings() {
  const failedRequests = combine({
    count: count(),
    range: rangeOfTimes(),
    statuses: countBy(({ status }: FailedRequest) => status?.toString()),
    clients: countBy(({ client }: FailedRequest) => client),
  });
  return combine({
    startups: startups(),
    elections: leaderElections(),
    webhooks: webhookFailures(),
    failedRequests: select(failedRequest, failedRequests),
    stalls: stalls(),
    watches: watchFailures(),
    pods: podProblems(),
    throttling: throttling(),
  });
}

type FailedRequest = HttpRequest & { readonly timestamp: Timestamp };

/** A health check that answers 500 has turned nobody away. */
function failedRequest(entry: KlogEntry): FailedRequest | null {
  const request = httpRequest(entry);
  if (request === null || request.resource === null || !hasFailed(request)) return null;
  return { ...request, timestamp: request.end };
}

/** How the messages that those reducers read start. */
const WORDINGS = /* @__PURE__ */ anyWording();

function anyWording(): RegExp {
  const { OPENING, VERSION, STARTING, SERVING, CACHE_WAIT, CACHE_SYNCED, UNNAMED_CACHE, WEBHOOK_FAILURE, HTTP } =
    SERVER;
  const messages = [
    ...[HTTP.message, UNNAMED_CACHE.waiting, UNNAMED_CACHE.done, THROTTLE.message, WATCH.message, UNHANDLED_ERROR],
    ...[POD.syncFailed, POD.probeFailed, POD.probeErrored],
  ];
  return anyOf([
    ...[OPENING, VERSION, STARTING, SERVING, CACHE_WAIT, CACHE_SYNCED, WEBHOOK_FAILURE, HTTP.printf],
    ...[ANY_LEASE_LINE, THROTTLE.printf, POD.scheduling, ANY_POD_PRINTF],
    new RegExp(`^(?:${messages.join('|')})$`),
  ]);
}

/** Most records interest none of the reducers, and one pattern says so sooner than they do. */
export function mayHoldFinding({ severity, trace, message }: KlogRecord): boolean {
  return trace !== null || WORDINGS.test(message) || (severity !== 'info' && message.includes(WATCH.printfStart));
}

export function describeFindings(log: Log): RankedFinding[] {
  const { findings } = log;
  const of = (kind: Kind, found: Weighed[]): RankedFinding[] => found.map((one) => ({ kind, log: log.name, ...one }));
  const always = [...of('crashes', crashes(log)), ...of('errors', errors(log))];
  if (findings === null) return always;
  return [
    ...always,
    ...of('crashes', restarts(findings)),
    ...of('lostLeases', lostLeases(findings)),
    ...of('rejectedRequests', [...webhooks(findings), ...failedRequests(findings)]),
    ...of('stalls', serverStalls(findings)),
    ...of('brokenWatches', brokenWatches(findings)),
    ...of('podProblems', pods(findings)),
    ...of('throttling', waits(findings)),
  ];
}

/** The heaviest `limit` of each kind. */
export function worstFindings(findings: readonly RankedFinding[], limit: number): RankedFinding[] {
  const seen: Partial<Record<Kind, number>> = {};
  return [...findings]
    .sort(({ weight: a }, { weight: b }) => b[0] - a[0] || (b[1] ?? 0) - (a[1] ?? 0))
    .filter(({ kind }) => (seen[kind] = (seen[kind] ?? 0) + 1) <= limit);
}

export function rankFindings(findings: readonly RankedFinding[]): Triage['findings'] {
  const byKind: Triage['findings'] = {
    crashes: [],
    lostLeases: [],
    rejectedRequests: [],
    stalls: [],
    brokenWatches: [],
    podProblems: [],
    throttling: [],
    errors: [],
  };
  for (const { kind, log, range, text, detail, data } of worstFindings(findings, MAX_OF_A_KIND)) {
    byKind[kind].push({ log, range, text, detail, data });
  }
  return byKind;
}

function crashes(log: Log): Weighed[] {
  return log.crashes.map(({ crash }) => {
    const { kind, count, message, origin, range } = crash;
    const isSurvived = kind === 'recovered';
    const text = `${count} x ${isSurvived ? 'recovered panic' : kind}: ${message}`;
    return { range, text, detail: origin && `in ${origin}`, data: crash, weight: [isSurvived ? 0 : 2, count] };
  });
}

/** A process that is killed, as for lack of memory, logs no crash: only its next start shows it. */
function restarts({ startups }: LogFindings): Weighed[] {
  const starts = startups.filter(({ version }) => version !== null);
  const [first, last] = [starts[0], starts.at(-1)];
  if (first === undefined || last === undefined || first === last) return [];
  const text = `started ${starts.length} times`;
  return [{ range: toRange(first.start, last.start), text, detail: null, data: starts, weight: [1, starts.length] }];
}

function lostLeases({ elections }: LogFindings): Weighed[] {
  return elections.flatMap((election): Weighed[] => {
    const { lease, lost, errors, lastLost } = election;
    if (lastLost === null) return [];
    const text = `lost ${lease ?? 'a lease'}${lost > 1 ? `, the last of ${lost} times` : ''}`;
    const detail = errors.length > 0 ? `its errors: ${commonest(errors, 2)}` : null;
    return [{ range: toRange(lastLost, lastLost), text, detail, data: election, weight: [lost] }];
  });
}

function webhooks(findings: LogFindings): Weighed[] {
  return findings.webhooks.map((failures) => {
    const { webhook, failedClosed, failedOpen, causes, range } = failures;
    const effect =
      failedClosed > 0
        ? `REJECTED ${counted(failedClosed, 'request')}`
        : `let ${counted(failedOpen, 'request')} through`;
    const text = `webhook ${webhook} ${effect}: ${firstFew(keysOf(causes), 3)}`;
    return { range, text, detail: null, data: failures, weight: [failedClosed, failedOpen] };
  });
}

function failedRequests({ failedRequests: { range, ...data } }: LogFindings): Weighed[] {
  if (data.count === 0) return [];
  const text = `${counted(data.count, 'request')} failed with ${commonest(data.statuses, 3)}`;
  const detail = data.clients.length > 0 ? `from ${commonest(data.clients, 3)}` : null;
  return [{ range, text, detail, data, weight: [data.count] }];
}

function serverStalls({ stalls: { episodes, totalMs } }: LogFindings): Weighed[] {
  return [...episodes]
    .sort((a, b) => b.durationMs - a.durationMs)
    .map((stall, rank) => {
      const { start, end, durationMs, cause, traces, clients, leases } = stall;
      const inAll =
        rank === 0 && episodes.length > 1 ? `; longest of ${episodes.length}, ${seconds(totalMs)} in all` : '';
      const text = `${seconds(durationMs)}, cause: ${cause}, ${counted(traces, 'slow request')}${inAll}`;
      const victims = [
        ...(leases.length > 0 ? [`leases at risk: ${firstFew(leases, 1)}`] : []),
        ...(clients.length > 0 ? [`hit: ${commonest(clients, 2)}`] : []),
      ];
      const detail = victims.join('; ') || null;
      return { range: { start, end, durationMs }, text, detail, data: stall, weight: [durationMs] };
    });
}

/** One fault mostly blinds all of a process's informers, so a log has one finding. */
function brokenWatches({ watches }: LogFindings): Weighed[] {
  if (watches.length === 0) return [];
  const failures = watches.reduce((sum, { count }) => sum + count, 0);
  const types = watches.map(({ type }) => type);
  const text = `${counted(failures, 'failure')} to watch ${firstFew(types, 2)}`;
  const detail = commonest(sumCounts(watches.flatMap(({ causes }) => causes)), 2) || null;
  return [{ range: spanOf(watches.map(({ range }) => range)), text, detail, data: watches, weight: [failures] }];
}

function pods(findings: LogFindings): Weighed[] {
  return findings.pods.map((problems) => {
    const { pod, count, reasons, range, last } = problems;
    return { range, text: `${pod}: ${commonest(reasons, 3)}`, detail: last.detail, data: problems, weight: [count] };
  });
}

function waits({ throttling: throttled }: LogFindings): Weighed[] {
  if (throttled === null) return [];
  const { waits, resources, range } = throttled;
  const what = resources.length > 0 ? `, for ${commonest(resources, 3)}` : '';
  const text = `${counted(waits.count, 'wait')} of up to ${seconds(waits.max)}${what}`;
  return [{ range, text, detail: null, data: throttled, weight: [waits.sum] }];
}

/** The error records by reason. They are read from the episodes, so the range and the sample are those episodes'. */
function errors(log: Log): Weighed[] {
  const byCause = new Map<string, { count: number; episodes: Episode[] }>();
  for (const { episode } of log.episodes) {
    for (const { key, count } of listCounts(episode.errors)) {
      const found = byCause.get(key) ?? { count: 0, episodes: [] };
      found.count += count;
      found.episodes.push(episode);
      byCause.set(key, found);
    }
  }
  return Array.from(byCause, ([cause, { count, episodes }]) => {
    const range = spanOf(episodes.map(({ start, end }) => toRange(start, end)));
    const sample = episodes.find(({ reasons }) => reasons.size === 1)?.first.entry ?? null;
    const detail = sample && `such as: ${firstLine(textOf(sample))}`;
    return { range, text: `${count} x ${cause}`, detail, data: { cause, count, sample }, weight: [count] };
  });
}
