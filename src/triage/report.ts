import { crashEvent } from '../findings/cluster/crashes/crash-event.js';
import type { Throttling } from '../findings/cluster/index.js';
import { pad } from '../format/time.js';
import type { TimeRange, Timestamp } from '../index.js';
import { LONG_ID } from '../input/log-namer.js';
import { checkNumber, describe } from '../support/arguments.js';
import { groupsOf } from '../support/groups.js';
import { firstLine } from '../support/strings.js';
import type { Finding, Problem, Triage } from './result.js';
import { counted, firstFew, keysOf, printable, shorten } from './text.js';
import { msBetween, spanOf } from './time.js';

/** What the parts of a report share. */
interface Layout {
  readonly top: number;
  /** Of all the logs. */
  readonly span: TimeRange | null;
  readonly hasSeveralLogs: boolean;
}

const DEFAULT_TOP = 3;
const STRIP_CELLS = 20;
const MAX_TEXT_LENGTH = 160;
/** Every start waits a few times. */
const MIN_WAITS_SHOWN = 10;
/** The findings that say more than the problems do. */
const SECTIONS = [
  ['crashes', 'Crashes and restarts'],
  ['lostLeases', 'Lost leases'],
  ['rejectedRequests', 'Rejected requests and failing webhooks'],
  ['stalls', 'API server stalls'],
] as const;
/** What a Deployment, a DaemonSet or a StatefulSet adds to its name to name a pod. */
const POD_SUFFIX = /(?:-[a-z\d]{8,10})?-(?:[b-df-hj-np-tv-z\d]{5}|\d+)$/;

/**
 * The report for people, safe for a terminal. `top` (default 3) is how many of each list to show.
 *
 * @example
 * ```ts
 * const named = parseKlog(text).map((entry) => ({ log: 'kubelet.log', entry }));
 * console.log(formatTriage(run(named, triage()), { top: 5 }));
 * ```
 */
export function formatTriage(result: Triage, options?: { readonly top?: number | undefined }): string {
  if (!Array.isArray((result as Partial<Triage> | null | undefined)?.problems)) {
    throw new TypeError(`formatTriage takes the result of run(inputs, triage()), but got ${describe(result)}.`);
  }
  const top = options?.top ?? DEFAULT_TOP;
  checkNumber('top', top, 'a whole number from 1, or Infinity', (value) => value >= 1 && Math.floor(value) === value);
  const { logs, findings } = result;
  const layout = { top, span: spanOf(logs.map(({ range }) => range)), hasSeveralLogs: logs.length > 1 };
  const paragraphs = [
    [overview(result, layout)],
    ...(logs.length === 0 ? [] : [problemList(result.problems, layout), briefList(result, layout)]),
    ...SECTIONS.map(([kind, title]) => section(title, findings[kind], layout)),
    notes(result, layout),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}

function overview({ logs }: Triage, { span }: Layout): string {
  if (logs.length === 0) return 'No klog records found.';
  const records = logs.reduce((sum, log) => sum + log.records, 0);
  const when = span === null ? '' : `, ${period(span, null)}`;
  return `${counted(records, 'record')} in ${counted(logs.length, 'log')}${when}`;
}

function problemList(problems: readonly Problem[], layout: Layout): string[] {
  if (problems.length === 0) return ['No failure lasted. That does not mean healthy: some faults log nothing.'];
  const families = groupsOf(problems, familyOf);
  const rest = families.slice(layout.top).flat();
  return [
    ...families.slice(0, layout.top).flatMap(([problem, ...alike], index) => {
      const number = `${index + 1}. `;
      const lines = [history(problem, layout), ...victims(problem, alike), locationOf(problem)];
      return [number + problem.title, ...lines.map((line) => ' '.repeat(number.length) + line)];
    }),
    ...(rest.length > 0 ? [`And ${counted(rest.length, 'lesser problem')}.`] : []),
  ];
}

/** The pods of one workload, or the objects of one kind, mostly fail for one reason. */
function familyOf({ kind, subject, reasons, title }: Problem): string {
  const reason = reasons[0]?.key ?? '';
  if (kind === 'pod') return `${kind} ${subject?.replace(POD_SUFFIX, '') ?? ''} ${reason}`;
  if (kind === 'not-found') return `${kind} ${subject?.split(' ', 1)[0] ?? ''}`;
  return kind === 'other' ? `${kind} ${reason}` : title;
}

function history(problem: Problem, { span }: Layout): string {
  const { episodes, ongoing, count, logs } = problem;
  const names = keysOf(logs).map((log) => abbreviated(log.slice(log.indexOf(': ') + 1).trim()));
  // The location names the file, but not the part of it.
  const where = logs.length > 1 || logs[0]?.key.includes(': ') ? ` in ${firstFew(names, 1)}` : '';
  const records = counted(count, 'record') + where;
  if (episodes.length === 0 || span === null) return `time unknown; ${records}`;
  const end = ongoing ? `until ${logs.length > 1 ? 'one of its logs' : 'its log'} ends` : 'ended';
  return `${strip(episodes, span)}  ${periods(problem, span)}, ${end}; ${records}`;
}

function periods({ episodes }: Problem, span: TimeRange | null): string {
  return period(spanOf(episodes), span) + (episodes.length > 1 ? ` in ${episodes.length} episodes` : '');
}

/** When, over the span of the logs. */
function strip(episodes: readonly TimeRange[], { start, durationMs }: TimeRange): string {
  const cellOf = (time: Timestamp): number =>
    Math.max(0, Math.min(STRIP_CELLS - 1, Math.floor((STRIP_CELLS * msBetween(start, time)) / (durationMs || 1))));
  const cells = Array<string>(STRIP_CELLS).fill('·');
  for (const episode of episodes) cells.fill('▇', cellOf(episode.start), cellOf(episode.end) + 1);
  return cells.join('');
}

function victims({ affected, title }: Problem, alike: readonly Problem[]): string[] {
  const hit = keysOf(affected).filter((name) => !title.includes(name));
  const others = alike.map(({ subject, first }) => subject ?? `in ${first.entry.source?.file ?? first.log}`);
  const parts = [
    ...(hit.length > 0 ? [`hit ${firstFew(hit, 2)}`] : []),
    ...(others.length > 0 ? [`likewise ${firstFew(others, 2)}`] : []),
  ];
  return parts.length > 0 ? [parts.join('; ')] : [];
}

/** As the caller gave it, so that an editor opens it. */
function locationOf({ first: { log, file, line } }: Problem): string {
  return `${file ?? log}${line === null ? '' : `:${line}`}`;
}

/** Beside a problem they would only distract, and a death has its own section. */
function briefList({ problems, brief }: Triage, layout: Layout): string[] {
  const failures = brief.filter(({ first }) => crashEvent(first.entry) === null && first.entry.kind === 'record');
  if (failures.length === 0 || problems.length > 0) return [];
  return [
    heading('Brief failures (every start and stop logs some)', failures.length, layout),
    ...failures
      .slice(0, layout.top)
      .flatMap((problem) => [
        `  ${periods(problem, layout.span)}  ${problem.title}`,
        `    ${counted(problem.count, 'record')} from ${locationOf(problem)}`,
      ]),
  ];
}

function heading(title: string, length: number, { top }: Layout): string {
  return length > top ? `${title}: the worst ${top} of ${length}` : title;
}

function section(title: string, findings: readonly Finding[], layout: Layout): string[] {
  // What the copies of a log agree on to the microsecond is shown once.
  const groups = groupsOf(findings, ({ log, range, text }) =>
    range === null ? `${text} ${log}` : `${text} ${dateAndClock(range.start)} ${range.start.microsecond}`,
  );
  if (groups.length === 0) return [];
  return [
    heading(title, groups.length, layout),
    ...groups.slice(0, layout.top).flatMap((copies) => {
      const [{ range, text, detail }] = copies;
      const logs = copies.map(({ log }) => abbreviated(log));
      const more = [...(detail === null ? [] : [fit(detail)]), ...(layout.hasSeveralLogs ? [firstFew(logs, 1)] : [])];
      return [`  ${period(range, layout.span)}  ${fit(text)}`, ...(more.length > 0 ? [`    ${more.join('; ')}`] : [])];
    }),
  ];
}

function notes({ problems, logs, unread, findings }: Triage, { top }: Layout): string[] {
  const throttled = findings.throttling.find(({ data }) => (data as Throttling).waits.count >= MIN_WAITS_SHOWN);
  const damaged = logs.filter(({ diagnostics }) => diagnostics.some(({ key }) => key !== 'duplicate-key'));
  const damagedNames = damaged.map(({ name }) => name).filter((name) => !unread.some(({ log }) => log === name));
  const servers = logs.filter(({ name }) => /kube-apiserver[^/]*(?:$|\/)/.test(name));
  const isUntraced = problems.length === 0 && servers.length > 0 && servers.every(({ traces }) => traces === 0);
  return [
    ...(throttled === undefined ? [] : [`Client throttling: ${throttled.text}, in ${abbreviated(throttled.log)}`]),
    ...unread.slice(0, top).map(({ log, diagnostic }) => `Not read in full: ${log}: ${firstLine(diagnostic.message)}`),
    ...(unread.length > top ? [`And ${unread.length - top} more that were not read in full.`] : []),
    ...(damagedNames.length > 0 ? [`Damaged entries in ${firstFew(damagedNames.map(abbreviated), 2)}`] : []),
    ...(isUntraced ? ['The API server traced no slow request. From Kubernetes 1.31, that needs -v=2.'] : []),
  ];
}

function fit(text: string): string {
  return shorten(firstLine(text), MAX_TEXT_LENGTH);
}

function abbreviated(name: string): string {
  return name.replace(LONG_ID, '$1*');
}

/** As logged. The day is left out if the whole `span` lies in one, and the year always: it may be a guess. */
function period(range: TimeRange | null, span: TimeRange | null): string {
  if (range === null) return 'time unknown';
  const [from, to] = [dateAndClock(range.start), dateAndClock(range.end)];
  const [date, clock] = [
    (text: string) => text.slice(0, 'mm-dd'.length),
    (text: string) => text.slice('mm-dd '.length),
  ];
  const isOneDay = span !== null && date(dateAndClock(span.start)) === date(dateAndClock(span.end));
  const start = isOneDay ? clock(from) : from;
  return from === to ? start : `${start} to ${date(from) === date(to) ? clock(to) : to}`;
}

function dateAndClock({ month, day, hour, minute, second }: Timestamp): string {
  return `${pad(month)}-${pad(day)} ${pad(hour)}:${pad(minute)}:${pad(second)}`;
}
