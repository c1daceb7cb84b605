import type { TimeRange, Timestamp } from 'klog-parser';
import { clock, counted, exactTime } from '../lib/terminal.js';
import type { Finding, Findings, Kind } from './findings.js';
import { abbreviated } from './log-names.js';
import type { Log } from './reducer.js';
import type { Survey } from './survey.js';

type Row = Pick<Finding, 'range' | 'text' | 'detail'> & { readonly logs: string[] };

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
  const kinds = (Object.keys(findings) as Kind[]).map((kind) => ({ kind, rows: withoutCopies(findings[kind]) }));
  return [
    ...overview(seen),
    ...kinds.flatMap(({ kind, rows }) => section(TITLES[kind], rows, shown, hasDates)),
    '',
    ...kinds.filter(({ rows }) => rows.length === 0).map(({ kind }) => notSeen(kind)),
    ...caveats(seen),
    ...(kinds.some(({ rows }) => rows.length > shown) ? ['For more, raise --top, or pass --json.'] : []),
  ];
}

/** `kind export logs` saves each log twice. What agrees to the microsecond is shown once, under all its logs' names. */
function withoutCopies(findings: readonly Finding[]): Row[] {
  const rows = new Map<string, Row>();
  for (const { log, range, text, detail } of findings) {
    const key = JSON.stringify([text, detail, range === null ? log : [range.start, range.end].map(exactTime)]);
    const row = rows.get(key) ?? { logs: [], range, text, detail };
    if (row.logs.at(-1) !== log) row.logs.push(log);
    rows.set(key, row);
  }
  return [...rows.values()];
}

function overview({ logs }: Survey): string[] {
  const total = (noun: string, countOf: (summary: Log['summary']) => number): string =>
    counted(
      logs.reduce((sum, { summary }) => sum + countOf(summary), 0),
      noun,
    );
  const kinds = [
    total('warning', ({ bySeverity }) => bySeverity.warning),
    total('error', ({ bySeverity }) => bySeverity.error + bySeverity.fatal),
    total('trace', ({ traces }) => traces),
  ];
  const records = `${total('record', (summary) => summary.records)} (${kinds.join(', ')})`;
  if (logs.length > 1) return [`${records} in ${logs.length} logs. Times are as logged.`];
  const range = logs[0]?.summary.range;
  return [range ? `${records}, ${dateOf(range.start)} ${period(range, false)}` : records];
}

function section(title: string, findings: readonly Row[], shown: number, hasDates: boolean): string[] {
  if (findings.length === 0) return [];
  const rows = findings.slice(0, shown).map((finding) => ({ ...finding, when: period(finding.range, hasDates) }));
  const whenWidth = Math.max(...rows.map(({ when }) => when.length));
  return [
    '',
    findings.length > shown ? `${title}: the worst ${shown} of ${findings.length}` : title,
    ...rows.flatMap(({ logs, when, text, detail }, index) => [
      ...(logs.join() === rows[index - 1]?.logs.join() ? [] : headingOf(logs)),
      fit(`    ${when.padEnd(whenWidth)}  ${text}`, FINDING_WIDTH),
      ...(detail === null ? [] : [fit(`      ${detail}`)]),
    ]),
  ];
}

function headingOf(logs: readonly string[]): string[] {
  const [first, second, ...others] = logs.map(abbreviated);
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  return [`  ${first}`, ...(second === undefined ? [] : [`  and the same in ${second}${more}`])];
}

function notSeen(kind: Kind): string {
  const blindSpot = BLIND_SPOTS[kind];
  return `${TITLES[kind]}: none seen${blindSpot === undefined ? '' : ` (${blindSpot})`}.`;
}

function caveats({ logs, filesWithoutKlog, warnings, recordsOutsideWindow, otherLines }: Survey): string[] {
  const unread = new Set(warnings.map(({ file }) => file));
  const damaged = logs.filter(({ summary }) =>
    summary.diagnostics.some(({ key }) => key !== 'duplicate-key' && key !== 'unreadable-file'),
  );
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
  return exactTime(time).slice(0, 'mm-dd'.length);
}

function fit(text: string, width = DETAIL_WIDTH): string {
  const [line = ''] = text.split('\n', 1);
  return line.length > width ? `${line.slice(0, width - '...'.length)}...` : line;
}
