// What stalled a kube-apiserver, why, who was hit, and which webhooks rejected requests.
//   tsx examples/triage.ts kube-apiserver.log
import { combine, filter, isAtLeast, patterns, runAsync, summary, type Count, type ResultOf } from 'klog-parser';
import { stalls, startups, webhookFailures, type Stall } from 'klog-parser/apiserver';
import { pathsOrStdin, readLogs } from './lib/input.js';
import { clock, counted, dateAndClock, main, printLines, seconds } from './lib/terminal.js';

const SHOWN = 5;

const findings = combine({
  summary: summary(),
  startups: startups(),
  stalls: stalls(),
  webhooks: webhookFailures(),
  errors: filter((entry) => isAtLeast(entry, 'error'), patterns()),
});
type Findings = ResultOf<typeof findings>;

main(async (args) => {
  const found = await runAsync(readLogs(pathsOrStdin(args)), findings);
  if (found.summary.records === 0) throw new Error(['No klog records found.', ...damage(found)].join(' '));
  await printLines([
    ...overview(found),
    '',
    ...stallReport(found),
    '',
    ...webhookReport(found),
    '',
    ...errorReport(found),
  ]);
});

function overview(found: Findings): string[] {
  const { records, bySeverity, traces, range } = found.summary;
  const kinds = [
    counted(bySeverity.warning, 'warning'),
    counted(bySeverity.error + bySeverity.fatal, 'error'),
    counted(traces, 'trace'),
  ];
  const period = range ? `, ${dateAndClock(range.start)} to ${dateAndClock(range.end)}` : '';
  return [
    `${counted(records, 'record')} (${kinds.join(', ')})${period}`,
    ...found.startups.slice(-SHOWN).flatMap(({ version, start, servingMs }) => {
      const serving = servingMs === null ? 'was not seen serving' : `was serving after ${seconds(servingMs)}`;
      return version === null ? [] : `${version} started at ${clock(start)} and ${serving}`;
    }),
    ...damage(found),
  ];
}

function damage({ summary: { diagnostics } }: Findings): string[] {
  return diagnostics.length === 0 ? [] : [`Diagnostics: ${top(diagnostics)}`];
}

function stallReport({ stalls: { totalMs, episodes } }: Findings): string[] {
  if (episodes.length === 0) return ['No stalls were traced. From Kubernetes 1.31, traces need -v=2.'];
  const longest = [...episodes].sort((a, b) => b.durationMs - a.durationMs).slice(0, SHOWN);
  const rest = episodes.length - longest.length;
  return [
    `Stalled for ${seconds(totalMs)} in ${counted(episodes.length, 'episode')}, longest first:`,
    ...longest.flatMap(describeStall),
    ...(rest > 0 ? [`  and ${rest} more`] : []),
  ];
}

function describeStall({ start, durationMs, cause, traces, clients, leases }: Stall): string[] {
  return [
    `  ${clock(start)}  ${seconds(durationMs)}  cause: ${cause}, ${counted(traces, 'slow request')}`,
    ...(clients.length > 0 ? [`            hit: ${top(clients)}`] : []),
    ...(leases.length > 0 ? [`            leases at risk: ${few(leases)}`] : []),
  ];
}

function webhookReport({ webhooks }: Findings): string[] {
  if (webhooks.length === 0) return ['No webhook calls failed.'];
  return [
    'Failing webhooks:',
    ...webhooks.map(({ webhook, failedOpen, failedClosed, causes }) => {
      const effect =
        failedClosed > 0
          ? `REJECTED ${counted(failedClosed, 'request')}`
          : `let ${counted(failedOpen, 'request')} through`;
      return `  ${webhook} ${effect}: ${causes.map(({ key }) => key).join(', ')}`;
    }),
  ];
}

function errorReport({ errors }: Findings): string[] {
  if (errors.length === 0) return ['No errors were logged.'];
  return [
    'Commonest errors:',
    ...errors.slice(0, SHOWN).map(({ count, template }) => `  ${count} x ${template.slice(0, 110)}`),
  ];
}

function top(counts: readonly Count[]): string {
  return few(counts.map(({ key, count }) => `${key} (${count})`));
}

function few(names: readonly string[]): string {
  return names.slice(0, 3).join(', ') + (names.length > 3 ? ` and ${names.length - 3} more` : '');
}
