import type { Layer } from '../layer.js';
import { RFC_3339 } from '../rfc3339.js';
import { readJsonRow } from './json-row.js';

// Behind the finer times of `--timestamps` and CI services, or with a colon, the word is a message's: `reply: {...}`.
const FRONT = /* @__PURE__ */ new RegExp(`^(${RFC_3339})(?:\\t|(?<!\\d{7}Z) )(\\S{0,511}[^\\s:])[ \\t](?=\\{")`);

/** A time, a word and a JSON row: `aws logs tail` with its log stream, and Fluentd's `out_file` with its tag. */
export function readTaggedRow(line: string): Layer | null {
  const [front, time = '', logStream = ''] = FRONT.exec(line) ?? [];
  return front === undefined ? null : readJsonRow(line, front.length, { time: { time, stamp: time }, logStream });
}
