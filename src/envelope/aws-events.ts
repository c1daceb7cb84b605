import type { Layer } from './layer.js';
import { readTime } from './time.js';

const FRONT = /^EVENTS\t(?:\d{1,99}\t\d{13}\t([^\t]{1,512})|\d{13})\t/;
const TIME_COLUMN = /^\t\d{13}$/;
const TIME_COLUMN_LENGTH = 14;

/**
 * `aws logs filter-log-events --output text`: `EVENTS`, an id, the ingestion time, the log stream, the text and the
 * time, parted by tabs. `get-log-events` has no id and no log stream. A newline in the text pushes the time to a later
 * line.
 */
export function readAwsEvents(line: string): Layer | null {
  const [front, writer] = FRONT.exec(line) ?? [];
  if (front === undefined) return null;
  const last = line.slice(front.length).slice(-TIME_COLUMN_LENGTH);
  const time = TIME_COLUMN.test(last) ? readTime(last.slice(1))?.time : undefined;
  return {
    content: { start: front.length, end: line.length - (time ? TIME_COLUMN_LENGTH : 0) },
    writer: `aws-events ${writer ?? ''}`,
    facts: { time, writer },
  };
}
