import type { Layer } from '../layer.js';
import type { Members } from './members.js';

/** Rows in a run share their writer, and comparing its parts is quicker than joining them. */
let last: { parts: (string | undefined)[]; writer: string } = { parts: [''], writer: '' };

/** The layer that a row's members put around its content. */
export function toLayer<Content>(members: Members, content: Content): Omit<Layer, 'content'> & { content: Content } {
  const { time, stream, namespace, pod, container, host, program, logStream, journalPid, partial } = members;
  const parts = [stream, namespace, pod, container, host, program, logStream, journalPid];
  if (parts.some((part, index) => part !== last.parts[index])) last = { parts, writer: `row ${parts.join('\t')}` };
  return {
    content,
    writer: last.writer,
    facts: { time: time?.time, stream, namespace, pod, container, host, program, writer: logStream },
    stamp: time?.stamp,
    isPartial: partial !== undefined,
  };
}
