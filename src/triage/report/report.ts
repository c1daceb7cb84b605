// The last stage: the result as text for a terminal.
import { openQuotes } from '../../findings/cluster/failure/failure-text.js';
import { CRASH } from '../../findings/cluster/wording.js';
import { readText } from '../../findings/cluster/failure/failure.js';
import { withoutColors } from '../../envelope/color.js';
import type { KlogEntry } from '../../index.js';
import { LONG_ID } from '../../input/log-namer.js';
import { checkNumber, describe } from '../../support/arguments.js';
import { groupsOf } from '../../support/groups.js';
import { firstLine } from '../../support/strings.js';
import { UNKNOWN_SOURCE } from '../../syntax/header/caller.js';
import { programNameOf } from '../judge/log-names.js';
import { MAX_EPISODES_OF_TALLY } from '../fold/tally.js';
import { observationsOf } from '../identity.js';
import { API_SERVER_LOG } from '../observe/wording.js';
import type { Finding, Problem, Triage } from '../result.js';
import { counted, firstFew, keysOf, printable, shortenAround } from '../text.js';
import { spanOf } from '../time.js';
import { period, strip } from './periods.js';
import { MAX_COUNTS } from './problem.js';

const DEFAULT_TOP = 3;
const MAX_LINE_LENGTH = 180;
const MAX_QUOTE_LENGTH = 160;
/** Every start waits a few times. */
const MIN_WAITS_SHOWN = 10;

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
  const { problems, suspects, brief } = result;
  // A longer list of suspects goes on into the other brief failures.
  const offered = top > DEFAULT_TOP ? brief : suspects;
  const trees = treesOf(problems.length > 0 ? problems : offered);
  const shown = trees.slice(0, top);
  const paragraphs = [
    [overview(result)],
    verdict(result, shown.length > 0),
    ...shown.map((tree, index) => describeTree(tree, index, result, top)),
    notShown(result, trees.slice(top)),
    otherFindings(result, shown.flat(), top),
    notes(result, top),
  ];
  return paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(printable).join('\n'))
    .join('\n\n');
}

/** Each root with its effects, which stand right behind it. */
function treesOf(problems: readonly Problem[]): [Problem, ...Problem[]][] {
  let roots = 0;
  return groupsOf(problems, ({ causedBy }) => (causedBy === null ? ++roots : roots));
}

function overview({ logs, coverage, range }: Triage): string {
  const { klogRecords, foreignRecords, unreadLines } = coverage;
  const klog =
    klogRecords > 0 ? `${counted(klogRecords, 'klog record')} in ${counted(logs.length, 'log')}` : 'No klog records';
  const foreign = foreignRecords > 0 ? `, ${counted(foreignRecords, 'record')} of other loggers` : '';
  const when = range === null ? '' : `, ${period(range, null)}`;
  return klog + foreign + when + (unreadLines > 0 ? `; ${counted(unreadLines, 'line')} in no known format` : '');
}

function verdict({ problems, brief, coverage }: Triage, hasSuspects: boolean): string[] {
  if (problems.length > 0) return [];
  if (hasSuspects) {
    return ['The logs establish no problem, which does not mean healthy. If something is wrong, start with:'];
  }
  if (coverage.klogRecords + coverage.foreignRecords === 0) return [];
  const where = coverage.unreadLines > 0 ? ' in the lines that could be read' : '';
  const noise = brief.length > 0 ? ', only what healthy clusters log too' : '';
  return [`No sign of a fault${where}${noise}. That does not mean healthy: some faults log nothing.`];
}

function describeTree(
  [problem, ...effects]: [Problem, ...Problem[]],
  index: number,
  result: Triage,
  top: number,
): string[] {
  const { id, title, signs, advice, sample } = problem;
  const number = `${index + 1}. `;
  const depthOf = ({ causedBy }: Problem): number => {
    const cause = effects.find((one) => one.id === causedBy);
    return cause === undefined ? 0 : depthOf(cause) + 1;
  };
  const lines = [
    history(problem, result),
    // The title says who died.
    signs.filter((sign) => !sign.endsWith('died of it')).join('; '),
    `${sample.file ?? sample.log}${sample.line === null ? '' : `:${sample.line}`}  [${id}]`,
    `> ${quote(sample.entry)}`,
    ...(advice === null ? [] : [`Next: ${advice}`]),
    ...effects.slice(0, top).map((effect) => {
      const when = period(spanOf(effect.episodes), result.range);
      return `${'  '.repeat(depthOf(effect))}Led to: ${effect.title} (${when})  [${effect.id}]`;
    }),
    ...(effects.length > top ? [`And to ${effects.length - top} more.`] : []),
  ];
  return [number + title, ...lines.filter((line) => line !== '').map((line) => ' '.repeat(number.length) + line)];
}

function history({ episodes, sinceStart, ongoing, logs }: Problem, { range }: Triage): string {
  const names = [...new Set(keysOf(logs).map(shortNameOf))];
  // The location names the file, but not the part of it. A list of ten logs may have been cut.
  const list = logs.length < MAX_COUNTS ? firstFew(names, 2) : `${names[0] ?? ''} and many more`;
  const where = names.length > 1 || logs[0]?.key.includes(': ') ? `; in ${list}` : '';
  const span = spanOf(episodes);
  if (span === null || range === null) return `Time unknown${where}`;
  const when = period(span, range);
  const since = sinceStart && when.includes(' to ') ? `since before ${when.replace(' to ', ', last at ')}` : when;
  const parts =
    episodes.length > 1
      ? ` in ${episodes.length}${episodes.length < MAX_EPISODES_OF_TALLY ? '' : ' or more'} episodes`
      : '';
  const end = ongoing ? `until ${logs.length > 1 ? 'one of its logs' : 'its log'} ends` : 'ended';
  return `${strip(episodes, range)}  ${since}${parts}, ${end}${where}`;
}

/** The entry without its envelope, on one line, and cut around its cause. */
function quote(entry: KlogEntry): string {
  const fields = Object.entries(entry.fields).map(([key, value]) => ` ${key}=${JSON.stringify(value)}`);
  const body = withoutColors(openQuotes(entry.message + fields.join('')));
  const cause = observationsOf(entry)[0]?.cause ?? '';
  return headerOf(entry) + shortenAround(abbreviated(body.replace(/\s+/g, ' ').trim()), cause, MAX_QUOTE_LENGTH);
}

function headerOf({ severity, source }: KlogEntry): string {
  if (severity === null) return '';
  return source.file === UNKNOWN_SOURCE.file ? `${severity}: ` : `${severity} at ${source.file}:${source.line}: `;
}

/** A part of a file is named for its section, its host and its program, which may repeat each other. */
function shortNameOf(log: string): string {
  const [, part] = log.split(': ');
  return abbreviated(part === undefined ? programNameOf(log, null) : [...new Set(part.split(' '))].join(' '));
}

/** Beside a problem, a suspect is worth a line only if nothing speaks against it. */
function notShown({ problems, suspects }: Triage, trees: readonly [Problem, ...Problem[]][]): string[] {
  if (problems.length === 0) return [];
  const [next] = trees;
  const suspect = suspects.find(({ signs }) => !signs.some((sign) => sign.startsWith('but ')));
  return [
    ...(next === undefined ? [] : [`And ${counted(trees.length, 'lesser problem')}, such as: ${next[0].title}`]),
    ...(suspect === undefined ? [] : [`Too brief to be sure of: ${suspect.title}  [${suspect.id}]`]),
  ];
}

/** What the findings add to the problems that are shown. */
function otherFindings({ findings, logs, range }: Triage, shown: readonly Problem[], top: number): string[] {
  const said = new Set(shown.flatMap(({ reasons, affected }) => keysOf([...reasons, ...affected])));
  const isLossSaid = [...said].some((reason) => CRASH.leaseLost.test(reason));
  const lists: Finding[][] = [
    findings.crashes.filter(
      ({ data }) =>
        Array.isArray(data) || !(said.has(readText(data.message).reason) || data.message.includes(CRASH.orderly)),
    ),
    findings.lostLeases.filter(({ data }) => !isLossSaid && !said.has(`lease ${data.lease ?? ''}`)),
    findings.rejectedRequests,
    findings.stalls.slice(0, Math.ceil(top / DEFAULT_TOP)),
    findings.throttling.filter(({ data }) => data.waits.count >= MIN_WAITS_SHOWN).slice(0, 1),
  ];
  const lines = lists.flatMap((list) => {
    // What the copies of a log agree on to the microsecond is shown once.
    const distinct = groupsOf(
      list,
      ({ log, range, text }) =>
        `${text} ${range ? JSON.stringify([period(range, null), range.start.microsecond]) : log}`,
    );
    return distinct.slice(0, top).map(([{ log, range: when, text, detail }], index) => {
      const more = index === top - 1 && distinct.length > top ? `, and ${distinct.length - top} more` : '';
      const where = logs.length > 1 ? ` (${shortNameOf(log)}${more})` : more;
      return `  ${period(when, range)}  ${shortenAround(firstLine(detail === null ? text : `${text}; ${detail}`), text, MAX_LINE_LENGTH)}${where}`;
    });
  });
  return lines.length > 0 ? ['Also in the logs:', ...lines] : [];
}

function notes({ problems, logs, unread }: Triage, top: number): string[] {
  const damaged = logs.filter(({ diagnostics }) => diagnostics.some(({ key }) => key !== 'duplicate-key'));
  const damagedNames = damaged.map(({ name }) => name).filter((name) => !unread.some(({ log }) => log === name));
  const servers = logs.filter(({ name }) => API_SERVER_LOG.test(name));
  const isUntraced = problems.length === 0 && servers.length > 0 && servers.every(({ traces }) => traces === 0);
  return [
    ...unread.slice(0, top).map(({ log, diagnostic }) => `Not read in full: ${log}: ${firstLine(diagnostic.message)}`),
    ...(unread.length > top ? [`And ${unread.length - top} more that were not read in full.`] : []),
    ...(damagedNames.length > 0 ? [`Damaged entries in ${firstFew(damagedNames.map(abbreviated), 2)}`] : []),
    ...(isUntraced ? ['The API server traced no slow request. From Kubernetes 1.31, that needs -v=2.'] : []),
  ];
}

function abbreviated(text: string): string {
  return text.replace(LONG_ID, '$1*');
}
