// Turns each log's results into findings, and ranks them across the logs.
import { elapsedMs, fieldText, type Count, type KlogEntry, type TimeRange } from 'klog-parser';
import { counted, seconds } from '../lib/terminal.js';
import type { Log } from './reducer.js';

export interface Finding {
  readonly log: string;
  readonly range: TimeRange | null;
  readonly text: string;
  readonly detail: string | null;
  /** The reducer's result that the text was made from. */
  readonly data: unknown;
}

/** `weight` orders findings of one kind: the heaviest first, by its first number and then its second. */
type Weighed = Omit<Finding, 'log'> & { readonly weight: readonly [number, number?] };

/** Worst first. */
const KINDS = {
  crashes: (log) => [...crashes(log), ...restarts(log)],
  lostLeases,
  rejectedRequests: (log) => [...webhooks(log), ...failedRequests(log)],
  stalls,
  brokenWatches,
  podProblems,
  throttling,
  errors,
} satisfies Record<string, (log: Log) => Weighed[]>;

export type Kind = keyof typeof KINDS;
export type Findings = Record<Kind, Finding[]>;

const NAMES_SHOWN = 3;

export function findingsIn(logs: readonly Log[]): Findings {
  const ranked = (find: (log: Log) => Weighed[]): Finding[] =>
    logs
      .flatMap((log) => find(log).map((finding) => ({ log: log.name, ...finding })))
      .sort(({ weight: a }, { weight: b }) => b[0] - a[0] || (b[1] ?? 0) - (a[1] ?? 0))
      .map(({ log, range, text, detail, data }) => ({ log, range, text, detail, data }));
  return Object.fromEntries(Object.entries(KINDS).map(([kind, find]) => [kind, ranked(find)])) as Findings;
}

function crashes(log: Log): Weighed[] {
  return log.crashes.map((crash) => {
    const { kind, count, message, origin, range } = crash;
    const isSurvived = kind === 'recovered';
    const text = `${count} x ${isSurvived ? 'recovered panic' : kind}: ${message}`;
    return { range, text, detail: origin && `in ${origin}`, data: crash, weight: [isSurvived ? 0 : 2, count] };
  });
}

/** A process that is killed, as for lack of memory, logs no crash: only its next start shows it. */
function restarts({ startups }: Log): Weighed[] {
  const starts = startups.filter(({ version }) => version !== null);
  const [first, last] = [starts[0], starts.at(-1)];
  if (first === undefined || last === undefined || first === last) return [];
  const range = { start: first.start, end: last.start, durationMs: elapsedMs(first.start, last.start) };
  return [{ range, text: `started ${starts.length} times`, detail: null, data: starts, weight: [1, starts.length] }];
}

function lostLeases({ elections }: Log): Weighed[] {
  return elections.flatMap((election): Weighed[] => {
    const { lease, lost, errors, lastLost } = election;
    if (lastLost === null) return [];
    const text = `lost ${lease ?? 'a lease'}${lost > 1 ? `, the last of ${lost} times` : ''}`;
    const detail = errors.length > 0 ? `its errors: ${top(errors)}` : null;
    return [{ range: { start: lastLost, end: lastLost, durationMs: 0 }, text, detail, data: election, weight: [lost] }];
  });
}

function webhooks(log: Log): Weighed[] {
  return log.webhooks.map((failures) => {
    const { webhook, failedClosed, failedOpen, causes, range } = failures;
    const effect =
      failedClosed > 0
        ? `REJECTED ${counted(failedClosed, 'request')}`
        : `let ${counted(failedOpen, 'request')} through`;
    const text = `webhook ${webhook} ${effect}: ${few(causes.map(({ key }) => key))}`;
    return { range, text, detail: null, data: failures, weight: [failedClosed, failedOpen] };
  });
}

function failedRequests({ failedRequests: { count, range, of } }: Log): Weighed[] {
  if (count === 0) return [];
  const text = `${counted(count, 'request')} failed with ${top(of.statuses)}`;
  const detail = of.clients.length > 0 ? `from ${top(of.clients)}` : null;
  return [{ range, text, detail, data: { count, ...of }, weight: [count] }];
}

function stalls({ stalls: { episodes, totalMs } }: Log): Weighed[] {
  return [...episodes]
    .sort((a, b) => b.durationMs - a.durationMs)
    .map((stall, rank) => {
      const { start, end, durationMs, cause, traces, clients, leases } = stall;
      const inAll =
        rank === 0 && episodes.length > 1 ? `; longest of ${episodes.length}, ${seconds(totalMs)} in all` : '';
      const text = `${seconds(durationMs)}, cause: ${cause}, ${counted(traces, 'slow request')}${inAll}`;
      const victims = [
        ...(leases.length > 0 ? [`leases at risk: ${few(leases, 1)}`] : []),
        ...(clients.length > 0 ? [`hit: ${top(clients, 2)}`] : []),
      ];
      return {
        range: { start, end, durationMs },
        text,
        detail: victims.join('; ') || null,
        data: stall,
        weight: [durationMs],
      };
    });
}

/** One fault mostly blinds all of a process's informers, so a log has one finding. */
function brokenWatches({ watches }: Log): Weighed[] {
  if (watches.length === 0) return [];
  const failures = watches.reduce((sum, { count }) => sum + count, 0);
  const causes = new Map<string, number>();
  for (const { key, count } of watches.flatMap((watch) => watch.causes))
    causes.set(key, (causes.get(key) ?? 0) + count);
  const commonest = [...causes].map(([key, count]) => ({ key, count })).sort((a, b) => b.count - a.count);
  const text = `${counted(failures, 'failure')} to watch ${few(
    watches.map(({ type }) => type),
    2,
  )}`;
  return [{ range: spanOf(watches), text, detail: top(commonest, 2) || null, data: watches, weight: [failures] }];
}

function spanOf(rows: readonly { range: TimeRange }[]): TimeRange | null {
  return rows.reduce<TimeRange | null>((span, { range }) => {
    const start = span === null || elapsedMs(span.start, range.start) < 0 ? range.start : span.start;
    const end = span === null || elapsedMs(span.end, range.end) > 0 ? range.end : span.end;
    return { start, end, durationMs: elapsedMs(start, end) };
  }, null);
}

function podProblems({ pods }: Log): Weighed[] {
  return pods.map((problems) => {
    const { pod, count, reasons, range, last } = problems;
    return { range, text: `${pod}: ${top(reasons)}`, detail: last.detail, data: problems, weight: [count] };
  });
}

function throttling({ throttling: throttled }: Log): Weighed[] {
  if (throttled === null) return [];
  const { waits, resources, range } = throttled;
  const what = resources.length > 0 ? `, for ${top(resources)}` : '';
  const text = `${counted(waits.count, 'wait')} of up to ${seconds(waits.max)}${what}`;
  return [{ range, text, detail: null, data: throttled, weight: [waits.sum] }];
}

function errors({ errors: { byCause, withoutCause } }: Log): Weighed[] {
  const rows = [
    ...byCause.map(({ key, value: { count, range, first } }) => ({ cause: key, count, range, sample: first[0] })),
    ...withoutCause.map(({ template, count, range, sample }) => ({ cause: template, count, range, sample })),
  ];
  return rows.map(({ cause, count, range, sample }) => ({
    range,
    text: `${count} x ${cause}`,
    detail: sample ? `first: ${asLogged(sample)}` : null,
    data: { cause, count, sample },
    weight: [count],
  }));
}

function asLogged(entry: KlogEntry): string {
  return [`${entry.source?.file}] ${entry.message}`, fieldText(entry, 'err') ?? []].flat().join(': ');
}

function top(counts: readonly Count[], shown = NAMES_SHOWN): string {
  return few(
    counts.map(({ key, count }) => `${key} (${count})`),
    shown,
  );
}

function few(names: readonly string[], shown = NAMES_SHOWN): string {
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` and ${names.length - shown} more` : '');
}
