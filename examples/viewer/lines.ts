// Shows a problem's lines in colour. Each opens to its fields, and a Trace to its waterfall.
import { fieldText, tokenize, tokenizeLine, traceTimeline, type KlogEntry, type Token, type Trace } from 'klog-parser';
import { bar, counted, element, firstOf, shortened } from './dom.js';
import type { Line, Lines } from './worker.js';

const MAX_PREVIEW_LENGTH = 600;

export function renderLines({ lines, hasMore, failures }: Lines): Node[] {
  const warnings = firstOf(failures, (failure) => element('p', 'notice', failure));
  const count = counted(lines.length, 'line');
  const caption = element('div', 'head', hasMore ? `The first ${count}. There are more.` : count);
  return [...warnings, element('div', 'panel', caption, ...lines.map(renderLine))];
}

function renderLine({ place, entry, text }: Line): Node {
  const whole = text.trimEnd().replaceAll('\r\n', '\n');
  const preview = shortened(whole.split('\n', 1)[0] ?? '', MAX_PREVIEW_LENGTH);
  const code = element('code', '', ...tokenizeLine(preview).map(renderToken));
  const summary = element('summary', '', element('small', 'muted', place), code);
  const line = element('details', `entry ${entry.severity ?? ''}`, summary);
  // Few lines are ever opened, so their insides wait until then.
  const fill = () => {
    if (entry.trace) line.append(renderWaterfall(entry.trace));
    line.append(renderFields(entry));
    // Unlike `tokenizeLine`, `tokenize` knows the later lines of a Trace or a value.
    if (whole !== preview) line.append(element('pre', '', ...Array.from(tokenize(shortened(whole)), renderToken)));
  };
  line.addEventListener('toggle', fill, { once: true });
  return line;
}

function renderToken({ kind, text }: Token): Node {
  return element('span', `token-${kind}`, text);
}

function renderFields(entry: KlogEntry): Node {
  const { severity, source, message, fields, trace, envelope } = entry;
  const caller = source && `${source.file}:${source.line}`;
  const pairs = [
    ...Object.entries({ severity, source: caller, pod: envelope?.pod, message: trace?.name ?? message }),
    ...Object.keys(fields).map((key) => [key, fieldText(entry, key)] as const),
    ...Object.entries(trace?.fields ?? {}),
  ].filter(([, value]) => typeof value === 'string');
  const rows = firstOf(pairs, ([key, value]) =>
    element('div', '', element('dt', 'token-key', key), element('dd', '', value ?? '')),
  );
  return element('dl', '', ...rows);
}

function renderWaterfall(trace: Trace): Node {
  const row = (name: string, depth: number, shape: Node, duration: string): Node => {
    const made = element('div', 'step', element('span', 'what', name), shape, element('span', 'muted', duration));
    made.style.setProperty('--depth', String(depth));
    return made;
  };
  const track = (kind: string, startMs: number | null, durationMs: number): Node =>
    startMs === null
      ? element('small', 'muted', 'start unknown')
      : element('span', 'track', bar(kind, startMs, durationMs, trace.durationMs));
  const steps = firstOf(traceTimeline(trace), ({ step: { kind, name, durationMs }, depth, startMs }) =>
    // A span's time runs until the whole trace was logged, so it is an upper bound.
    row(name, depth + 1, track(`of-${kind}`, startMs, durationMs), `${kind === 'span' ? '≤ ' : ''}${inMs(durationMs)}`),
  );
  const total = row(trace.name, 0, track('of-trace', 0, trace.durationMs), inMs(trace.durationMs));
  return element('div', 'waterfall', total, ...steps);
}

function inMs(durationMs: number): string {
  return `${Math.round(durationMs).toLocaleString('en')} ms`;
}
