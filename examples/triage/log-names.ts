// One file may hold many logs: an export's pods or streams, or the sections of a dump.
import type { Envelope, KlogEntry } from 'klog-parser';

/** `kubectl cluster-info dump` writes the first two, and `minikube logs` and `tail` the third. */
const DUMP_START = /^==== START logs for container (\S+) of pod (\S+) ====/;
const DUMP_END = /^==== END logs /;
const TITLE = /^\s*(?:\* )?==> (.+) <==\s*$/;
/** A container's id, or an image's. */
const LONG_ID = /\b([\da-f]{12})[\da-f]{52}\b/g;
/** docker compose's `name | ` and stern's `pod container `. Other prefixes change from line to line. */
const NAMING_PREFIX = /^(?:([\w.-]+) +\| *|([a-z][a-z\d.-]+ [a-z][a-z\d.-]+(?: [a-z][a-z\d-]+)?) )$/;

/** Returns a function that says which log each of a file's entries, given in order, belongs to. */
export function createLogNamer(file: string): (entry: KlogEntry) => string {
  let section = '';
  return ({ kind, message, envelope }) => {
    if (kind === 'text') section = sectionOpenedBy(message) ?? section;
    const part = envelope === null ? section : `${section} ${writerOf(envelope)}`.trim();
    return part === '' ? file : `${file}: ${part}`;
  };
}

function sectionOpenedBy(line: string): string | undefined {
  const [, container, pod] = DUMP_START.exec(line) ?? [];
  if (pod !== undefined) return `${pod}/${container}`;
  return DUMP_END.test(line) ? '' : TITLE.exec(line)?.[1]?.replace(LONG_ID, '$1');
}

/** A process writes to both stdout and stderr, so the stream is left out. */
function writerOf({ namespace, pod, container, host, program, writer, prefix }: Envelope): string {
  const [, service, sternPod] = NAMING_PREFIX.exec(prefix ?? '') ?? [];
  const workload = [namespace, pod, container].filter(Boolean).join('/');
  // A collector's stream name repeats these at length, and changes with each restart.
  const streamName = pod !== null && container !== null ? null : writer;
  return [host, program, workload, streamName, service ?? sternPod].filter(Boolean).join(' ');
}

/** For reading: a must-gather's paths and a container's hold an id of 64 digits. A shell still finds the file. */
export function abbreviated(name: string): string {
  return name.replace(LONG_ID, '$1*');
}

/** Names each file by what its path does not share with all the others. */
export function shortNames(paths: readonly string[]): string[] {
  const split = paths.map((path) => path.split(/[/\\]/));
  const [first = []] = split;
  const shared = first.findIndex((name, depth) =>
    split.some((parts) => parts[depth] !== name || depth === parts.length - 1),
  );
  return split.map((parts) => parts.slice(shared).join('/'));
}
