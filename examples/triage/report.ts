import type { TimeRange, Timestamp } from 'klog-parser';
import { clock, counted, dateAndClock } from '../lib/terminal.js';
import type { Finding, Findings, Kind } from './findings.js';
import type { Log } from './reducer.js';
import type { Survey } from './survey.js';

/** A finding may wrap, so that a long name can still be copied. */
const FINDING_WIDTH = 200;
const DETAIL_WIDTH = 120;
const TITLES: Record<Kind, string> = {
  crashes: 'Crashes',
  lostLeases: 'Lost leases',
  rejectedRequests: 'Rejected requests and failing webhooks',
  stalls: 'API server stalls',
  brokenWatches: 'Broken watches',
  podProblems: 'Pod problems',
  throttling: 'Client throttling',
  errors: 'Errors by cause',
};

/** What a log may lack although it happened. */
const BLIND_SPOTS: Partial<Record<Kind, string>> = {
  crashes: 'a killed process logs none',
  rejectedRequests: 'statuses need -v=3',
  stalls: 'from Kubernetes 1.31, traces need -v=2',
  podProblems: "they are in kubelets' and schedulers' logs",
};

export function toJson({ logs, ...unread }: Survey, findings: Findings): string[] {
  const summaries = logs.map(({ name, summary }) => ({ name, ...summary }));
  return JSON.stringify({ findings, logs: summaries, ...unread }, null, 2).split('\n');
}

export function toText(seen: Survey, findings: Findings, shown: number): string[] {
  const ends = seen.logs.flatMap(({ summary: { range } }) => (range === null ? [] : [range.start, range.end]));
  const hasDates = new Set(ends.map((time) => dateOf(time))).size > 1;
  const kinds = Object.keys(findings) as Kind[];
  return [
    ...overview(seen),
    ...kinds.flatMap((kind) => section(TITLES[kind], findings[kind], shown, hasDates)),
    '',
    ...kinds.filter((kind) => findings[kind].length === 0).map(notSeen),
    ...caveats(seen),
    ...(kinds.some((kind) => findings[kind].length > shown) ? ['For more, raise --top, or pass --json.'] : []),
  ];
}

function overview({ logs }: Survey): string[] {
  const total = (count: (summary: Log['summary']) => number): number =>
    logs.reduce((sum, { summary }) => sum + count(summary), 0);
  const kinds = [
    counted(
      total(({ bySeverity }) => bySeverity.warning),
      'warning',
    ),
    counted(
      total(({ bySeverity }) => bySeverity.error + bySeverity.fatal),
      'error',
    ),
    counted(
      total(({ traces }) => traces),
      'trace',
    ),
  ];
  const records = `${counted(
    total((summary) => summary.records),
    'record',
  )} (${kinds.join(', ')})`;
  if (logs.length > 1) return [`${records} in ${logs.length} logs. Times are as logged.`];
  const range = logs[0]?.summary.range;
  return [range ? `${records}, ${dateOf(range.start)} ${period(range, false)}` : records];
}

function section(title: string, findings: readonly Finding[], shown: number, hasDates: boolean): string[] {
  if (findings.length === 0) return [];
  const rows = findings.slice(0, shown).map((finding) => ({ ...finding, when: period(finding.range, hasDates) }));
  const whenWidth = Math.max(...rows.map(({ when }) => when.length));
  return [
    '',
    findings.length > shown ? `${title}: the worst ${shown} of ${findings.length}` : title,
    ...rows.flatMap(({ log, when, text, detail }, index) => [
      ...(log === rows[index - 1]?.log ? [] : [`  ${log}`]),
      fit(`    ${when.padEnd(whenWidth)}  ${text}`, FINDING_WIDTH),
      ...(detail === null ? [] : [fit(`      ${detail}`)]),
    ]),
  ];
}

function notSeen(kind: Kind): string {
  const blindSpot = BLIND_SPOTS[kind];
  return `${TITLES[kind]}: none seen${blindSpot === undefined ? '' : ` (${blindSpot})`}.`;
}

function caveats({ logs, filesWithoutKlog, warnings, recordsOutsideWindow, otherLines }: Survey): string[] {
  const unread = new Set(warnings.map(({ file }) => file));
  const damaged = logs.filter(({ summary }) => summary.diagnostics.some(({ key }) => key !== 'duplicate-key'));
  const notes: [count: number, text: string][] = [
    [unread.size, `${counted(unread.size, 'file')} could not be read in full: ${[...unread].join(', ')}`],
    [
      damaged.length,
      `Damaged entries in ${counted(damaged.length, 'log')}: ${damaged.map(({ name }) => name).join(', ')}`,
    ],
    [recordsOutsideWindow, `Left out ${counted(recordsOutsideWindow, 'record')} from other times.`],
    [filesWithoutKlog.length, `Skipped ${counted(filesWithoutKlog.length, 'file')} with no klog.`],
    [otherLines, `Of ${counted(otherLines, 'line')} that klog did not write, only crashes were read.`],
  ];
  return notes.filter(([count]) => count > 0).map(([, text]) => fit(text));
}

function period(range: TimeRange | null, hasDates: boolean): string {
  if (range === null) return 'time unknown';
  const { start, end } = range;
  const from = hasDates ? `${dateOf(start)} ${clock(start)}` : clock(start);
  if (dateOf(start) !== dateOf(end)) return `${from} to ${dateOf(end)} ${clock(end)}`;
  return clock(start) === clock(end) ? from : `${from} to ${clock(end)}`;
}

/** Without the year, which klog does not write either: it may be a guess. */
function dateOf(time: Timestamp): string {
  return dateAndClock(time).slice(-'mm-dd hh:mm:ss'.length, -' hh:mm:ss'.length);
}

function fit(text: string, width = DETAIL_WIDTH): string {
  const [line = ''] = text.split('\n', 1);
  return line.length > width ? `${line.slice(0, width - '...'.length)}...` : line;
}
