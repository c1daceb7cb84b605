// Shows a triage: the problems on one time axis, and what could not be read.
import { elapsedMs, formatClock, type TimeRange, type Timestamp } from 'klog-parser';
import type { Problem, Triage } from 'klog-parser/triage';
import { bar, counted, element, firstOf } from './dom.js';

type OnChoose = (problem: Problem) => void;

export function renderReport(result: Triage, failures: readonly string[], onChoose: OnChoose): Node[] {
  const { problems, suspects, brief, range, unread } = result;
  const leading = problems.length > 0 ? problems : suspects;
  const others = brief.filter(({ id }) => !leading.some((problem) => problem.id === id));
  const notRead = [...failures, ...unread.map(({ log, diagnostic }) => `${log}: ${diagnostic.message}`)];
  const [headline, caveat] = verdictOf(result);

  const parts: Node[] = [element('h2', '', headline), element('p', 'muted', caveat)];
  if (notRead.length > 0) {
    const reasons = firstOf(notRead, (reason) => element('p', '', reason));
    parts.push(element('div', 'notice', element('h3', '', 'Not read in full'), ...reasons));
  }
  if (leading.length > 0) {
    parts.push(renderList(problems.length > 0 ? 'Problems' : 'Suspects', leading, range, onChoose));
  }
  if (others.length > 0) {
    const summary = element('summary', 'muted', `${counted(others.length, 'other failure')}, not established`);
    parts.push(element('details', 'others', summary, renderList('Other failures', others, range, onChoose)));
  }
  return parts;
}

export function renderProblem({ title, advice }: Problem): HTMLElement[] {
  const heading = element('h2', '', title);
  if (advice === null) return [heading];
  // Commands stand between backticks.
  const words = advice.split('`').map((part, index) => (index % 2 === 1 ? element('code', '', part) : part));
  return [heading, element('p', 'advice', element('b', '', 'Next: '), ...words)];
}

/** None of these says that all is well, which logs cannot show. */
function verdictOf({ problems, suspects, coverage }: Triage): [headline: string, caveat: string] {
  if (problems.length > 0) {
    return [counted(problems.length, 'problem'), 'The likeliest root cause is first. Choose one to see its lines.'];
  }
  if (suspects.length > 0) {
    return ['The logs establish no problem', 'That does not mean healthy. If something is wrong, start with these.'];
  }
  if (coverage.klogRecords + coverage.foreignRecords > 0) {
    return ['No sign of a fault in what could be read', 'That does not mean healthy: some faults log nothing.'];
  }
  return ['No log records were found', 'So this says nothing about the cluster.'];
}

function renderList(name: string, problems: readonly Problem[], range: TimeRange | null, onChoose: OnChoose): Node {
  const rowsOf = (problem: Problem, depth: number): Node[] => [
    renderRow(problem, depth, range, onChoose),
    ...problems.filter(({ causedBy }) => causedBy === problem.id).flatMap((effect) => rowsOf(effect, depth + 1)),
  ];
  const ends = range ? [range.start, range.end].map((time) => element('span', '', clockOf(time))) : [];
  const axis = range && element('div', 'axis head', ...ends);
  const rows = problems.filter(({ causedBy }) => causedBy === null).flatMap((root) => rowsOf(root, 0));
  const list = element('fieldset', 'panel', axis, ...rows);
  list.ariaLabel = name;
  return list;
}

/** A row is a radio button, so the arrow keys move through the list. */
function renderRow(problem: Problem, depth: number, range: TimeRange | null, onChoose: OnChoose): Node {
  const radio = Object.assign(element('input', ''), { type: 'radio', name: 'problem' });
  radio.addEventListener('change', () => onChoose(problem));
  const title = element('b', '', depth > 0 ? element('span', 'muted', '↳ Led to ') : null, problem.title);
  const what = element('span', 'what', title, element('small', 'muted', problem.signs.join(' · ')));
  const bars = range
    ? problem.episodes.map(({ start, durationMs }) => bar('', offsetMs(range, start), durationMs, range.durationMs))
    : [];
  const strip = element('span', '', element('span', 'track', ...bars), element('small', 'muted', periodOf(problem)));
  const row = element('label', depth > 0 ? 'problem effect' : 'problem', radio, what, strip);
  row.style.setProperty('--depth', String(depth));
  return row;
}

function periodOf({ episodes, sinceStart, ongoing }: Problem): string {
  const [first, last] = [episodes.at(0), episodes.at(-1)];
  if (!first || !last) return 'time unknown';
  const [from, to] = [clockOf(first.start), clockOf(last.end)];
  const period = from === to ? from : `${sinceStart ? 'before ' : ''}${from} to ${to}`;
  return ongoing ? `${period}, until a log ends` : period;
}

/** Such as `04-12 10:03:00`. */
function clockOf(time: Timestamp): string {
  return formatClock(time).replace(/\.\d+$/, '');
}

/** A log that shows no year is dated by its file's mtime, which a copy changes. Clocks are compared without it. */
function offsetMs(range: TimeRange, time: Timestamp): number {
  const trusted = (one: Timestamp): Timestamp =>
    one.yearFrom === 'reference' ? { ...one, year: null, epochMicros: null, yearFrom: null, zoneFrom: null } : one;
  return elapsedMs(trusted(range.start), trusted(time));
}
