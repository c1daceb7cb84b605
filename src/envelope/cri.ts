import type { Layer } from './layer.js';
import { leadingTime } from './rfc3339.js';

// Tags are separated by colons, and the first says whether the line is partial or full.
const STREAM_AND_TAGS = / std(?:out|err) [PF](?::[^ ]*)?(?: |$)/y;

/** Files under `/var/log/pods`: `2024-04-12T10:09:00.000100000Z stderr F text`. */
export function readCri(line: string): Layer | null {
  const time = leadingTime(line);
  if (time === null) return null;
  STREAM_AND_TAGS.lastIndex = time.length;
  if (!STREAM_AND_TAGS.test(line)) return null;
  const stream = line[time.length + ' std'.length] === 'e' ? 'stderr' : 'stdout';
  return {
    format: 'cri',
    start: STREAM_AND_TAGS.lastIndex,
    end: line.length,
    writer: stream === 'stderr' ? 'cri stderr' : 'cri stdout',
    facts: { time, stream },
    isPartial: line[time.length + ' stderr '.length] === 'P',
  };
}
