import { parseKlog, type KlogEntry } from 'klog-parser';
import { addressesIn, isStandIn, standIn } from './addresses.js';
import { applyEdits, slice, whole, type Edit, type Excerpt } from './excerpt.js';
import { toNames, valuesInEntry, type Names } from './fields.js';
import { layersOf } from './layers.js';
import { valuesInProse, type Value } from './values.js';

const ENVELOPE_FIELDS = ['namespace', 'pod', 'container', 'host', 'program', 'writer'] as const;
const ONLY_MASKS = /^(?:masked-\d+|\s)*$/;

/**
 * Returns a function from an entry to its masked text, or to `null` if a reader would still find a secret in that.
 * Equal values get equal masks, so that one client or user can still be followed.
 */
export function createRedactor(fieldNames: readonly string[]): (entry: KlogEntry) => string | null {
  const names = fieldNames.length === 0 ? null : toNames(fieldNames);
  const [numberOfAddress, numberOfValue] = [createNumbering(), createNumbering()];

  function maskFields({ raw, envelope }: KlogEntry, names: Names): string {
    const facts = ENVELOPE_FIELDS.flatMap((name) => (names.has(name) && envelope?.[name]) || []);
    if (facts.length === 0 && !isMultiline(raw) && !names.occursIn(raw)) return raw;
    const { content, envelopes } = layersOf(raw, envelope !== null);
    const values = [
      ...valuesInEntry(content, names),
      ...envelopes.flatMap((around) => [...valuesInProse(around, names.pattern), ...wordsIn(around, facts)]),
    ];
    const edits = values.flatMap(({ excerpt: { text, locate }, quote }): Edit | [] => {
      if (text === '') return [];
      const mark =
        quote
          ?.locate(0, 1)
          .map(({ start, end }) => raw.slice(start, end))
          .join('') ?? '';
      return { ranges: locate(0, text.length), replacement: `${mark}masked-${numberOfValue(text)}${mark}` };
    });
    return applyEdits(raw, edits);
  }

  function maskAddresses(raw: string, hasEnvelope: boolean): string {
    // An envelope can interrupt an address only between lines.
    const { content, envelopes } = layersOf(raw, hasEnvelope && isMultiline(raw));
    const edits = [...envelopes, content].flatMap(addressesIn).map((address) => ({
      ranges: address.ranges,
      replacement: standIn(address, numberOfAddress(address.canonical)),
    }));
    return applyEdits(raw, edits);
  }

  return (entry) => {
    const masked = maskAddresses(names ? maskFields(entry, names) : entry.raw, entry.envelope !== null);
    const readBack = masked === entry.raw ? [entry] : parseKlog(masked);
    const leaks = readBack.some(
      ({ message, fields, trace, envelope }) =>
        holdsAddress([message, fields, trace, envelope]) ||
        (names !== null && holdsValue([fields, trace && traceFields(trace)], names)),
    );
    // The later lines of a value would show as text if a mask broke their record.
    const fellApart = readBack.length > 1 && readBack.length > parseKlog(entry.raw).length;
    return leaks || fellApart ? null : masked;
  };
}

function isMultiline(raw: string): boolean {
  return raw.trimEnd().includes('\n');
}

/** Numbers texts from 1, in order of first sight. */
function createNumbering(): (text: string) => number {
  const numbers = new Map<string, number>();
  return (text) => {
    // A kept slice would pin the whole chunk that it was cut from.
    if (!numbers.has(text)) numbers.set(structuredClone(text), numbers.size + 1);
    return numbers.get(text) ?? 0;
  };
}

function wordsIn(excerpt: Excerpt, words: readonly string[]): Value[] {
  if (words.length === 0) return [];
  const matches = excerpt.text.matchAll(new RegExp(`(?<![\\w.-])(?:${toNames(words).pattern})(?![\\w.-])`, 'g'));
  return [...matches].map(({ 0: word, index }) => ({
    excerpt: slice(excerpt, index, index + word.length),
    quote: null,
  }));
}

interface Traced {
  readonly fields: object;
  readonly steps: readonly Traced[];
}

function traceFields({ fields, steps }: Traced): object[] {
  return [fields, ...steps.flatMap(traceFields)];
}

function holdsAddress(value: unknown): boolean {
  if (typeof value === 'string') return !addressesIn(whole(value)).every(isStandIn);
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsAddress);
}

function holdsValue(value: unknown, names: Names): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, member]) =>
    !Array.isArray(value) && names.has(key)
      ? typeof member !== 'string' || !ONLY_MASKS.test(member)
      : holdsValue(member, names),
  );
}
