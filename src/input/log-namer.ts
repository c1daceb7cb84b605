import { isRecord, type KlogEntry } from '../model/entry.js';
import type { Envelope } from '../model/envelope.js';
import { describe } from '../support/arguments.js';
import { detachString } from '../support/strings.js';

/**
 * These three start or end a section. `kubectl cluster-info dump` writes the first two, and `minikube logs` and `tail`
 * the third.
 */
const DUMP_START = /^==== START logs for container (\S+) of pod (\S+) ====/;
const DUMP_END = /^==== END logs /;
const TITLE = /^\s*(?:\* )?==> (.+) <==\s*$/;
/** Matches the id of a container or an image, and captures its short form. */
export const LONG_ID = /\b([\da-f]{12})[\da-f]{52}\b/g;
/**
 * Matches the prefixes that name a log: docker compose's `name | ` and stern's `pod container `. Others may change from
 * line to line.
 */
const NAMING_PREFIX = /^(?:([\w.-]+) +\| *|([a-z][a-z\d.-]+ [a-z][a-z\d.-]+(?: [a-z][a-z\d-]+)?) )$/;

/**
 * Creates a function that tells which log an entry belongs to. One input may hold many logs, such as the pods of an
 * export, the units of a journal or the sections of a dump. Each name starts with `inputName`, and is just that if the
 * input is one plain log.
 *
 * Call the function with every entry of the input, in order, because it remembers which section it is in. For the same
 * reason, create a new one for each pass, and never use one as a reducer's key function. Name the entries first
 * instead.
 *
 * @example
 * ```ts
 * const entries = parseKlog('[pod/api-0/server] I0412 10:00:00.000100       1 a.go:1] up\n');
 * const nameOf = createLogNamer('all.log');
 * const named = entries.map((entry) => ({ log: nameOf(entry), entry }));
 * console.log(named[0]?.log); // all.log: api-0/server
 * ```
 *
 * @category Several logs
 */
export function createLogNamer(inputName: string): (entry: KlogEntry) => string {
  if (typeof inputName !== 'string') {
    throw new TypeError(`inputName must be a string such as the file's name, but got ${describe(inputName)}.`);
  }
  let section = '';
  let last = { section, envelope: null as Envelope | null, name: inputName };
  return (entry) => {
    const { envelope } = entry;
    if (!isRecord(entry)) section = sectionOpenedBy(entry.message) ?? section;
    // Neighbouring entries mostly have the same name, and making a name costs as much as parsing a line.
    if (section !== last.section || !isSameWriter(envelope, last.envelope)) {
      const part = envelope === null ? section : `${section} ${writerOf(envelope)}`.trim();
      last = { section, envelope, name: part === '' ? inputName : detachString(`${inputName}: ${part}`) };
    }
    return last.name;
  };
}

function isSameWriter(a: Envelope | null, b: Envelope | null): boolean {
  if (a === null || b === null) return a === b;
  const isSameContainer = a.pod === b.pod && a.container === b.container && a.namespace === b.namespace;
  return (
    isSameContainer && a.program === b.program && a.host === b.host && a.writer === b.writer && a.prefix === b.prefix
  );
}

function sectionOpenedBy(line: string): string | undefined {
  // Every title has this, and looking for it is quicker than trying the three patterns.
  if (!line.includes('==')) return undefined;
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
