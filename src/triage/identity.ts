import type { KlogEntry } from '../index.js';
import { describe } from '../support/arguments.js';
import { observe, observeDeath, readEntry, type Observation } from './observe/observe.js';
import type { Problem } from './result.js';

/** The key's first word, which is the kind, and a hash of the whole (32-bit FNV-1a). */
export function idOf(key: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < key.length; at++) hash = Math.imul(hash ^ key.charCodeAt(at), 0x01000193);
  return `${key.slice(0, key.indexOf(' '))}-${(hash >>> 0).toString(16).padStart(8, '0')}`;
}

/** The failure and the death that an entry shows on its own. A panic's origin is in its later lines, and is left out. */
export function observationsOf(entry: KlogEntry): Observation[] {
  const reading = readEntry(entry);
  const deaths = [reading.crash, reading.errorLine].flatMap((crash) =>
    crash === null || crash.kind === 'recovered' ? [] : observeDeath(reading.entry, crash.message, null),
  );
  return [observe(reading) ?? [], deaths].flat();
}

/**
 * Whether an entry is one of those that a problem counts, for showing all of its lines in a second pass. Of a panic,
 * that is the first line, which does not show its origin: so two panics with one message share their lines.
 *
 * @example
 * ```ts
 * const entries = parseKlog(text);
 * const [problem] = run(entries.map((entry) => ({ log: 'kubelet.log', entry })), triage()).problems;
 * for (const entry of entries) if (problem && isEvidence(entry, problem)) console.log(entry.raw);
 * ```
 */
export function isEvidence(entry: KlogEntry, problem: Problem): boolean {
  if (typeof (problem as Partial<Problem> | null | undefined)?.id !== 'string') {
    throw new TypeError(`isEvidence takes an entry and one of triage's problems, but got ${describe(problem)}.`);
  }
  return observationsOf(entry).some(({ traits: { kind, key } }) =>
    kind === 'crash'
      ? problem.kind === 'crash' && observationsOf(problem.sample.entry).some((own) => own.traits.key === key)
      : idOf(key) === problem.id || problem.foldedIds.includes(idOf(key)),
  );
}
