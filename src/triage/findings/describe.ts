// Puts the results of the reducers into words, and ranks them.
import type { Crash } from '../../findings/cluster/index.js';
import { groupsOf } from '../../support/groups.js';
import { firstLine } from '../../support/strings.js';
import type { Tally } from '../fold/tally.js';
import type { Finding, Findings } from '../result.js';
import { commonest, counted, firstFew, keysOf, seconds, sumCounts } from '../text.js';
import { spanOf, toRange } from '../time.js';
import { failureText } from '../../findings/cluster/failure/failure-text.js';
import type { LogFindings } from './reducers.js';

type Kind = keyof Findings;

/** `weight` orders the findings of one kind: the heaviest first, by its first number and then its second. */
type Weighed<Of extends Kind> = Omit<Findings[Of][number], 'log'> & { readonly weight: readonly [number, number?] };
export type WeighedFinding = { [Of in Kind]: Weighed<Of> & { readonly kind: Of } }[Kind];

const MAX_OF_A_KIND = 1000;

function ofKind<Of extends Kind>(kind: Of, found: Weighed<Of>[]): (Weighed<Of> & { kind: Of })[] {
  return found.map((one) => ({ ...one, kind }));
}

export function describeFindings(findings: LogFindings): WeighedFinding[] {
  return [
    ...ofKind('crashes', restarts(findings)),
    ...ofKind('lostLeases', lostLeases(findings)),
    ...ofKind('rejectedRequests', [...webhooks(findings), ...failedRequests(findings)]),
    ...ofKind('stalls', serverStalls(findings)),
    ...ofKind('brokenWatches', brokenWatches(findings)),
    ...ofKind('podProblems', pods(findings)),
    ...ofKind('throttling', waits(findings)),
  ];
}

export function describeFailures(rows: readonly Crash[], tallies: readonly Tally[]): WeighedFinding[] {
  return [...ofKind('crashes', crashes(rows)), ...ofKind('errors', errors(tallies))];
}

/** The heaviest `limit` of each kind. */
export function worstFindings<One extends WeighedFinding>(findings: readonly One[], limit: number): One[] {
  const seen: Partial<Record<Kind, number>> = {};
  return [...findings]
    .sort(({ weight: a }, { weight: b }) => b[0] - a[0] || (b[1] ?? 0) - (a[1] ?? 0))
    .filter(({ kind }) => (seen[kind] = (seen[kind] ?? 0) + 1) <= limit);
}

export function rankFindings(findings: readonly (WeighedFinding & { log: string })[]): Findings {
  const byKind: Findings = {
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
    (byKind[kind] as Finding[]).push({ log, range, text, detail, data });
  }
  return byKind;
}

function crashes(rows: readonly Crash[]): Weighed<'crashes'>[] {
  return rows.map((crash) => {
    const { kind, count, message, origin, range } = crash;
    const isSurvived = kind === 'recovered';
    const text = `${count} x ${isSurvived ? 'recovered panic' : kind}: ${message}`;
    return { range, text, detail: origin && `in ${origin}`, data: crash, weight: [isSurvived ? 0 : 2, count] };
  });
}

/** A process that is killed, as for lack of memory, logs no crash: only its next start shows it. */
function restarts({ startups }: LogFindings): Weighed<'crashes'>[] {
  const starts = startups.filter(({ version }) => version !== null);
  const [first, last] = [starts[0], starts.at(-1)];
  if (first === undefined || last === undefined || first === last) return [];
  const text = `started ${starts.length} times`;
  return [{ range: toRange(first.start, last.start), text, detail: null, data: starts, weight: [1, starts.length] }];
}

function lostLeases({ elections }: LogFindings): Weighed<'lostLeases'>[] {
  return elections.flatMap((election): Weighed<'lostLeases'>[] => {
    const { lease, lost, errors, lastLost } = election;
    if (lastLost === null) return [];
    const text = `lost ${lease ?? 'a lease'}${lost > 1 ? `, the last of ${lost} times` : ''}`;
    const detail = errors.length > 0 ? `its errors: ${commonest(errors, 2)}` : null;
    return [{ range: toRange(lastLost, lastLost), text, detail, data: election, weight: [lost] }];
  });
}

function webhooks(findings: LogFindings): Weighed<'rejectedRequests'>[] {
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

function failedRequests({ failedRequests: { range, ...data } }: LogFindings): Weighed<'rejectedRequests'>[] {
  if (data.count === 0) return [];
  const text = `${counted(data.count, 'request')} failed with ${commonest(data.statuses, 3)}`;
  const detail = data.clients.length > 0 ? `from ${commonest(data.clients, 3)}` : null;
  return [{ range, text, detail, data, weight: [data.count] }];
}

function serverStalls({ stalls: { episodes, totalMs } }: LogFindings): Weighed<'stalls'>[] {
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
function brokenWatches({ watches }: LogFindings): Weighed<'brokenWatches'>[] {
  if (watches.length === 0) return [];
  const failures = watches.reduce((sum, { count }) => sum + count, 0);
  const types = watches.map(({ type }) => type);
  const text = `${counted(failures, 'failure')} to watch ${firstFew(types, 2)}`;
  const detail = commonest(sumCounts(watches.flatMap(({ causes }) => causes)), 2) || null;
  return [{ range: spanOf(watches.map(({ range }) => range)), text, detail, data: watches, weight: [failures] }];
}

function pods(findings: LogFindings): Weighed<'podProblems'>[] {
  return findings.pods.map((problems) => {
    const { pod, count, reasons, range, last } = problems;
    return { range, text: `${pod}: ${commonest(reasons, 3)}`, detail: last.detail, data: problems, weight: [count] };
  });
}

function waits({ throttling: throttled }: LogFindings): Weighed<'throttling'>[] {
  if (throttled === null) return [];
  const { waits, resources, range } = throttled;
  const what = resources.length > 0 ? `, for ${commonest(resources, 3)}` : '';
  const text = `${counted(waits.count, 'wait')} of up to ${seconds(waits.max)}${what}`;
  return [{ range, text, detail: null, data: throttled, weight: [waits.sum] }];
}

/** The error records by reason. */
function errors(tallies: readonly Tally[]): Weighed<'errors'>[] {
  const ofErrors = tallies.filter(({ traits }) => traits.level === 'error');
  return groupsOf(ofErrors, ({ traits }) => traits.reason).map((group) => {
    const cause = group[0].traits.reason;
    const count = group.reduce((sum, tally) => sum + tally.count, 0);
    const episodes = group.flatMap((tally) => tally.episodes);
    const range = spanOf(episodes.map(({ start, end }) => start && end && toRange(start, end)));
    const sample = episodes[0]?.first?.entry ?? null;
    const detail = sample && `such as: ${firstLine(failureText(sample))}`;
    return { range, text: `${count} x ${cause}`, detail, data: { cause, count, sample }, weight: [count] };
  });
}
