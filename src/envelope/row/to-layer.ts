import type { Layer } from '../layer.js';
import type { Members } from './members.js';

/** The layer that a row's members put around its content. */
export function toLayer<Content>(members: Members, content: Content): Omit<Layer, 'content'> & { content: Content } {
  const { time, stream, namespace, pod, container, host, program, logStream, journalPid, partial } = members;
  return {
    content,
    writer: ['row', stream, namespace, pod, container, host, program, logStream, journalPid].join('\t'),
    facts: { time: time?.time, stream, namespace, pod, container, host, program, writer: logStream },
    stamp: time?.stamp,
    isPartial: partial !== undefined,
  };
}
