import { parseKlog, traceTimeline, type KlogEntry } from 'klog-parser';
import { findGoValues } from 'klog-parser/go';
import { addressesIn, isStandIn, standIn } from './addresses.js';
import { slice, splitEnvelopes, whole, type Excerpt } from './excerpt.js';
import { toNames, valuesInEntry, valuesInText, type Names } from './fields.js';
import type { Value } from './prose.js';

const ENVELOPE_FIELDS = ['namespace', 'pod', 'container', 'host', 'program', 'writer'] as const;
/** A value keeps its lines and their indents, which rsyslog writes as `#011`. */
const LINE = /(?:#011)*(\S(?:.*\S)?)?/dg;
const ONLY_MASKS = /^(?:masked-\d+|[\s\\"'`])*$/;

interface Edit {
  readonly offsets: readonly number[];
  readonly replacement: string;
}

/** Equal values get equal masks, so that one client or user can still be followed. */
export function createRedactor(fieldNames: readonly string[]) {
  if (fieldNames.includes('')) throw new Error('--field needs a name.');
  const names = toNames(fieldNames);
  const matchedNames = new Set<string>();
  const [numberOfAddress, numberOfValue] = [createNumbering(), createNumbering()];

  function* fieldEdits(entry: KlogEntry): Iterable<Edit> {
    for (const { name, text, offsets, quote } of chosenValues(entry, names)) {
      matchedNames.add(name.toLowerCase());
      const mark = (quote?.offsets(0, quote.text.length) ?? []).map((offset) => entry.raw[offset]).join('');
      for (const { 1: line, indices } of text.matchAll(LINE)) {
        const range = indices?.[1];
        if (line && range)
          yield { offsets: offsets(...range), replacement: `${mark}masked-${numberOfValue(line)}${mark}` };
      }
    }
  }

  function addressEdits(raw: string, hasEnvelope: boolean): Edit[] {
    // An envelope can interrupt an address only between lines.
    const { content, envelopes } = splitEnvelopes(raw, hasEnvelope && isMultiline(raw));
    return [...envelopes, content]
      .flatMap((excerpt) => [...addressesIn(excerpt)])
      .map((address) => ({ ...address, replacement: standIn(address, numberOfAddress(address.canonical)) }));
  }

  return {
    /** An entry's masked text, or `null` if a reader would still find a secret in that. */
    redact(entry: KlogEntry): string | null {
      const withoutFields = fieldNames.length === 0 ? entry.raw : applyEdits(entry.raw, [...fieldEdits(entry)]);
      const masked = applyEdits(withoutFields, addressEdits(withoutFields, entry.envelope !== null));
      const readBack = masked === entry.raw ? [entry] : parseKlog(masked);
      // The later lines of a value would show as text if a mask broke their record.
      const fellApart = readBack.length > 1 && readBack.length > parseKlog(entry.raw).length;
      return fellApart || readBack.some((read) => leaks(read, names)) ? null : masked;
    },
    unmatchedNames: (): string[] => fieldNames.filter((name) => !matchedNames.has(name.toLowerCase())),
  };
}

function* chosenValues({ raw, envelope }: KlogEntry, names: Names): Iterable<Value> {
  const envelopeFields = ENVELOPE_FIELDS.filter((name) => names.has(name) && envelope?.[name]);
  if (envelopeFields.length === 0 && !isMultiline(raw) && !names.occursIn(raw)) return;
  const { content, envelopes } = splitEnvelopes(raw, envelope !== null);
  yield* valuesInEntry(content, names);
  for (const around of envelopes) {
    yield* valuesInText(around, names);
    for (const name of envelopeFields)
      yield* wordsIn(around, envelope?.[name] ?? '').map((word) => ({ ...word, name }));
  }
}

function wordsIn(excerpt: Excerpt, word: string): Excerpt[] {
  const matches = excerpt.text.matchAll(new RegExp(`(?<![\\w.-])${toNames([word]).pattern}(?![\\w.-])`, 'g'));
  return [...matches].map(({ index }) => slice(excerpt, index, index + word.length));
}

function isMultiline(raw: string): boolean {
  return raw.trimEnd().includes('\n');
}

/** Numbers texts from 1, in order of first sight. */
function createNumbering(): (text: string) => number {
  const numbers = new Map<string, number>();
  return (text) => {
    // A kept slice would pin the whole chunk that it came from.
    if (!numbers.has(text)) numbers.set(structuredClone(text), numbers.size + 1);
    return numbers.get(text) ?? 0;
  };
}

/** Where edits overlap, all of both goes, and the one that starts first gives the replacement. */
function applyEdits(raw: string, edits: readonly Edit[]): string {
  if (edits.length === 0) return raw;
  const characters = raw.split('');
  for (const { offsets, replacement } of [...edits].sort((a, b) => (b.offsets[0] ?? 0) - (a.offsets[0] ?? 0))) {
    offsets.forEach((offset, index) => (characters[offset] = index === 0 ? replacement : ''));
  }
  return characters.join('');
}

/** Whether the library's own readers still find an address or a chosen value. */
function leaks({ message, fields, trace, envelope }: KlogEntry, names: Names): boolean {
  const traceFields = trace && [trace.fields, traceTimeline(trace).map(({ step }) => step.fields)];
  return holdsAddress([message, fields, trace, envelope]) || holdsValue([message, fields, traceFields], names);
}

function holdsAddress(value: unknown): boolean {
  if (typeof value === 'string') return ![...addressesIn(whole(value))].every(isStandIn);
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsAddress);
}

function holdsValue(value: unknown, names: Names): boolean {
  if (typeof value === 'string') {
    return names.occursIn(value) && findGoValues(value).some((found) => holdsValue(found.value, names));
  }
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, member]) =>
    !Array.isArray(value) && names.has(key)
      ? typeof member !== 'string' || !ONLY_MASKS.test(member)
      : holdsValue(member, names),
  );
}
