import type { LogLine } from '../../model/log-line.js';
import { scanHeader } from '../../syntax/header/header.js';
import { continuationOfDockerRow, isDockerRow } from '../docker.js';
import { shortened, writerKey, type Facts, type Layer } from '../layer.js';
import { readTime, showsDayFirst } from '../time.js';
import { findMembers, isObject, type Members } from './members.js';

/** The line that a row stands for: its text, and the envelope that its other members make. */
interface RowLine {
  readonly text: string;
  readonly layer: Omit<Layer, 'content'>;
}

/** The kubelet's two places for a container's file, and how Grafana Alloy names a container. */
const CONTAINER_NAMES = [
  /\/var\/log\/pods\/(?<namespace>[^/_]+)_(?<pod>[^/_]+)_[^/]+\/(?<container>[^/]+)\//,
  /\/var\/log\/containers\/(?<pod>[^/_]+)_(?<namespace>[^/_]+)_(?<container>[^/]+)-[\da-f]+\.log/,
  /^(?<namespace>[a-z\d-]+)\/(?<pod>[a-z\d.-]+):(?<container>[a-z\d-]+)$/,
];
/** Linux's limit. */
const MAX_PATH_LENGTH = 4096;

/**
 * Converts one row of a collector or a log store to a {@link LogLine}, for {@link parseKlogLines}. It finds the text,
 * the time and the pod by the names of the row's members. Returns `null` if the row has no log text of its own.
 *
 * @example
 * ```ts
 * const line = toLogLine({ date: 1775980800.25, log: 'hello', kubernetes: { pod_name: 'api-0' } });
 * console.log(line?.text, line?.pod, line?.time); // hello api-0 2026-04-12T08:00:00.250Z
 * ```
 *
 * @category Parsing
 */
export function toLogLine(row: unknown): LogLine | null {
  const members = findMembers(row);
  if (members.text === undefined || !isObject(row)) return null;
  const { text, layer } = toRowLine(members, isDockerRow(row));
  const { facts } = layer;
  return {
    text,
    time: layer.stamp ?? null,
    namespace: facts.namespace ?? null,
    pod: facts.pod ?? null,
    container: facts.container ?? null,
    host: facts.host ?? null,
    program: facts.program ?? null,
    stream: facts.stream ?? null,
    writer: [facts.writer, members.journalPid].filter(Boolean).join(' ') || null,
    partial: layer.continues === 'yes',
  };
}

/** `isDayFirst` is what an export's rows have shown of dates such as `7/3/2024`. */
export function toRowLine(members: Members, isDocker = false, isDayFirst = showsDayFirst(members)): RowLine {
  const { text = '', stream, host, program, journalPid } = members;
  const { time, stamp } = readTime(members.time, members.isUtc, isDayFirst) ?? {};
  const { namespace, pod, container, writer } = nameWriter(members);
  const facts = { time, stream, namespace, pod, container, host, program, writer };
  const continues = members.partial !== undefined ? 'yes' : isDocker ? continuationOfDockerRow(text) : 'no';
  return {
    text: rebuildHeader(members, stamp) + text,
    layer: { writer: writerKey(facts, journalPid), facts, stamp, continues },
  };
}

/** Names the row's writer. Without a pod, it goes by the file's path, the instance or the container's id. */
function nameWriter({ namespace, pod, container, logStream, instance, containerId, path }: Members): Facts {
  if (pod !== undefined) return { namespace, pod, container, writer: logStream };
  for (const name of [path, instance]) {
    if (name === undefined || name.length > MAX_PATH_LENGTH) continue;
    const named = CONTAINER_NAMES.map((pattern) => pattern.exec(name)?.groups).find(Boolean);
    if (named !== undefined) return { ...named, writer: logStream };
  }
  const others = [logStream, instance, containerId, path].filter(Boolean);
  return { namespace, container, writer: others.length > 1 ? others.map(shortened).join(' ') : others[0] };
}

/** GKE's agent takes klog's header apart. This is that header again, or `''` if the row needs none. */
function rebuildHeader({ text = '', severity = '', pid, file, line }: Members, stamp: string | undefined): string {
  if (!pid || !file || !line || !stamp || scanHeader(text, 0, text.length)) return '';
  const [, dateTime = '', fraction = '', offset = ''] = /^(.{19})[.,]?(\d*)(.*)/.exec(stamp) ?? [];
  const utc = new Date(dateTime + (offset || 'Z')).toJSON() as string | null;
  if (utc === null) return '';
  const letter = /^(?:F|CRIT|ALERT|EMERG)/.test(severity) ? 'F' : (/^[WE]/.exec(severity)?.[0] ?? 'I');
  const clock = `${utc.slice(11, 20)}${fraction.padEnd(6, '0').slice(0, 6)}`;
  return `${letter}${utc.slice(5, 7)}${utc.slice(8, 10)} ${clock} ${pid.padStart(7)} ${file}:${line}] `;
}
