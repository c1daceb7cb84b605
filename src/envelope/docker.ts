import type { Envelope } from '../model/envelope.js';
import { readJsonLine, stringOrNull } from './json-line.js';
import type { Layer } from './layer.js';

/** Docker's json-file driver: `{"log":"text\n","stream":"stderr","time":"..."}`. Text without a newline is partial. */
export function readDocker(line: string): Layer | null {
  const json = line.startsWith('{"log":"') ? readJsonLine(line, 'log') : null;
  if (json === null) return null;
  const { members, content } = json;
  const stream = streamOf(members['stream']);
  const facts = { time: stringOrNull(members['time']), stream };
  return { content, writer: `docker ${stream ?? ''}`, facts, isPartial: !content.text.endsWith('\n') };
}

function streamOf(name: unknown): Envelope['stream'] {
  return name === 'stderr' || name === 'stdout' ? name : null;
}
