import { toGoJson } from '../format/quote.js';
import { formatTimeOfDay, pad } from '../format/time.js';
import { formatTrace } from '../format/trace.js';
import type { KlogRecord } from '../index.js';
import { MONTH_NAMES } from '../syntax/trace/head.js';
import type { Call } from './calls.js';

/** How a logging call becomes lines of a log. */
export interface GeneratedForm {
  /** Returns what klog writes, and the record that a reader should find in it. */
  readonly write: (call: Call) => { text: string; record: KlogRecord };
  /**
   * Returns the lines that the collector makes of one line. All lines of a call get the same time, because a pause
   * would end its record.
   */
  readonly wrap: (line: string, call: CollectedCall) => string[];
}

export interface CollectedCall extends Call {
  readonly writer: number;
  /** The container runtime splits a line that has more code points than this. */
  readonly partLength: number;
}

const asText: GeneratedForm['write'] = ({ record }) => ({ text: record.raw, record });

/** The simplest comes first, since that is what a failure shrinks to. */
export const FORMS = {
  plain: { write: asText, wrap: (line) => [line] },
  json: { write: asJson, wrap: (line) => [line] },
  cri: inParts((part, isLast, time) => `${time} stderr ${isLast ? 'F' : 'P'} ${part}`),
  docker: inParts((part, isLast, time) => toGoJson({ log: isLast ? `${part}\n` : part, stream: 'stderr', time })),
  journald: { write: asText, wrap: (line, call) => [`${shortPrecise(call)} node-a kubelet[812]: ${line}`] },
  kubectl: { write: asText, wrap: (line, { writer }) => [`[pod/api-${writer}/server] ${line}`] },
} satisfies Record<string, GeneratedForm>;

function inParts(wrapPart: (part: string, isLast: boolean, time: string) => string): GeneratedForm {
  return {
    write: asText,
    wrap(line, call) {
      const parts = call.partLength === Infinity ? null : line.match(new RegExp(`[^]{1,${call.partLength}}`, 'gu'));
      return (parts ?? [line]).map((part, index, { length }) => wrapPart(part, index === length - 1, rfc3339(call)));
    },
  };
}

/** `--logging-format=json` marks errors by leaving out `v`, and writes every other severity as info. */
function asJson({ epochMicros, record }: Call): ReturnType<GeneratedForm['write']> {
  const { source, trace, fields } = record;
  const isError = record.severity === 'error';
  // Blank lines at the end of `msg` are not read back, since older klog adds one to a printf message.
  const message = record.message.trimEnd();
  const own = {
    ts: epochMicros / 1000,
    caller: `${source.file}:${source.line}`,
    msg: trace === null ? message : formatTrace(trace),
    v: isError ? undefined : 0,
  };
  const members = [...Object.entries(own), ...Object.entries(fields)].flatMap(([key, value]) =>
    value === undefined ? [] : `${toGoJson(key)}:${toGoJson(value)}`,
  );
  return { text: `{${members.join(',')}}\n`, record: { ...record, message, severity: isError ? 'error' : 'info' } };
}

function rfc3339({ epochMicros, record }: Call): string {
  const date = new Date(Math.floor(epochMicros / 1000)).toISOString().slice(0, 'yyyy-mm-dd'.length);
  return `${date}T${formatTimeOfDay(record.timestamp)}000Z`;
}

function shortPrecise({ record: { timestamp } }: Call): string {
  return `${MONTH_NAMES[timestamp.month - 1] ?? ''} ${pad(timestamp.day)} ${formatTimeOfDay(timestamp)}`;
}
