import type { LogLine } from '../../model/log-line.js';
import { isDockerRow } from '../docker.js';
import { rebuildHeader } from './gke-header.js';
import { findMembers, isObject } from './members.js';

/**
 * Reads one row of a collector or a log store by its member names; `null` if it has no log text of its own.
 *
 * @example
 * ```ts
 * const line = toLogLine({ date: 1775980800.25, log: 'hello', kubernetes: { pod_name: 'api-0' } });
 * console.log(line?.text, line?.pod, line?.time); // hello api-0 2026-04-12T08:00:00.250Z
 * ```
 */
export function toLogLine(row: unknown): LogLine | null {
  const members = findMembers(row);
  const { text, logStream, journalPid } = members;
  if (text === undefined || !isObject(row)) return null;
  return {
    text: rebuildHeader(members) + text,
    time: members.time?.stamp ?? null,
    namespace: members.namespace ?? null,
    pod: members.pod ?? null,
    container: members.container ?? null,
    host: members.host ?? null,
    program: members.program ?? null,
    stream: members.stream ?? null,
    writer: [logStream, journalPid].filter(Boolean).join(' ') || null,
    partial: members.partial !== undefined || (isDockerRow(row) && !text.endsWith('\n')),
  };
}
