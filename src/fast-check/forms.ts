import type { KlogRecord } from '../index.js';
import { formatClock, pad } from '../format/pad.js';
import { toGoJson } from '../format/quote.js';
import { formatTrace } from '../format/trace.js';
import { MONTH_NAMES } from '../syntax/trace/head.js';
import type { Call } from './calls.js';

/** A call's text in one form, and the record that a reader should find in it. */
type Form = (call: Call) => { text: string; record: KlogRecord };

/** The simplest comes first, since that is what a failure shrinks to. */
export const FORMS = {
  plain: eachLine((line) => line),
  json: asJson,
  cri: eachLine((line, call) => `${rfc3339(call)} stderr F ${line}`),
  docker: eachLine((line, call) => toGoJson({ log: `${line}\n`, stream: 'stderr', time: rfc3339(call) })),
  journald: eachLine((line, call) => `${shortPrecise(call)} node-a kubelet[812]: ${line}`),
  kubectl: eachLine((line) => `[pod/api-0/server] ${line}`),
} satisfies Record<string, Form>;

/** A record's lines share one stamp, since a pause between them would end it. */
function eachLine(wrap: (line: string, call: Call) => string): Form {
  return (call) => {
    const lines = call.record.raw.split('\n').slice(0, -1);
    return { text: lines.map((line) => `${wrap(line, call)}\n`).join(''), record: call.record };
  };
}

/** `--logging-format=json` marks errors by leaving out `v`, and writes every other severity as info. */
function asJson({ epochMicros, record }: Call): ReturnType<Form> {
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
  return `${date}T${formatClock(record.timestamp)}000Z`;
}

function shortPrecise({ record: { timestamp } }: Call): string {
  return `${MONTH_NAMES[timestamp.month - 1] ?? ''} ${pad(timestamp.day)} ${formatClock(timestamp)}`;
}
