import type { Envelope } from '../model/envelope.js';
import { readJsonLine, stringOrNull } from './json-line.js';
import type { Layer } from './layer.js';

/** Docker's json-file driver: `{"log":"text\n","stream":"stderr","time":"..."}`. Text without a newline is partial. */
export function readDocker(line: string): Layer | null {
  const json = line.startsWith('{"log":"') ? readJsonLine(line, 'log') : null;
  if (json === null) return null;
  const { members, unescaped, start, end } = json;
  const stream = streamOf(members['stream']);
  const facts = { time: stringOrNull(members['time']), stream };
  return {
    format: 'docker',
    start,
    end,
    writer: `docker ${stream ?? ''}`,
    facts,
    isPartial: !unescaped.endsWith('\n'),
    unescaped,
  };
}

function streamOf(name: unknown): Envelope['stream'] {
  return name === 'stderr' || name === 'stdout' ? name : null;
}
