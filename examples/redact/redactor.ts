import { parseKlog, traceTimeline, type Envelope, type KlogEntry } from 'klog-parser';
import { findGoValues } from 'klog-parser/go';
import { addressesIn, isStandIn, standIn } from './addresses.js';
import { slice, splitEnvelopes, whole, type Excerpt } from './excerpt.js';
import { escapePattern, toNames, valuesInEntry, valuesInText, type Names } from './fields.js';
import type { Value } from './prose.js';
import { createKeyLineFinder, secretsByShape } from './secrets.js';

const ENVELOPE_FIELDS = ['namespace', 'pod', 'container', 'host', 'program', 'writer'] as const;
/** A value keeps its lines and their indents, which rsyslog writes as `#011`. */
const LINE = /(?:#011)*(\S(?:.*\S)?)?/dg;
/** Outside a record, each line of YAML or JSON is an entry, so a pair's `value` comes in the entry after its `name`. */
const NAME_LINE = /\bname"?: *["']?([\w.-]+)["']?,?\s*$/;
const ONLY_MASKS = /^(?:masked-\d+|[\s\\"'`])*$/;

interface Edit {
  readonly offsets: readonly number[];
  readonly replacement: string;
  /** What is masked, for the report. The later lines of a value have none. */
  readonly label?: string | undefined;
}

/** Equal values get equal masks, so that one client or user can still be followed. */
export function createRedactor(fieldNames: readonly string[]) {
  if (fieldNames.includes('')) throw new Error('--field needs a name.');
  const names = toNames(fieldNames);
  const matchedNames = new Set<string>();
  const [numberOfAddress, numberOfValue] = [createNumbering(), createNumbering()];

  const isKeyLine = createKeyLineFinder();
  const namesWithValue = toNames([...fieldNames, 'value']);
  let followsName = false;
  const counts = new Map<string, number>();

  function* valueEdits(raw: string, values: Iterable<Value>): Iterable<Edit> {
    for (const { name, text, offsets, quote } of values) {
      matchedNames.add(name.toLowerCase());
      const mark = (quote?.offsets(0, quote.text.length) ?? []).map((offset) => raw[offset]).join('');
      let label: string | undefined = name;
      for (const { 1: line, indices } of text.matchAll(LINE)) {
        const range = indices?.[1];
        if (!line || !range || /^masked-\d+$/.test(line)) continue;
        yield { offsets: offsets(...range), replacement: `${mark}masked-${numberOfValue(line)}${mark}`, label };
        label = undefined;
      }
    }
  }

  function addressEdits(excerpts: readonly Excerpt[]): Edit[] {
    return excerpts
      .flatMap((excerpt) => [...addressesIn(excerpt)])
      .map((address) => ({
        ...address,
        replacement: standIn(address, numberOfAddress(address.canonical)),
        label: 'IP address',
      }));
  }

  function mask({ kind, raw, message, envelope }: KlogEntry): string {
    let masked = raw;
    const apply = (edits: readonly Edit[]): void => {
      for (const { label } of edits) if (label) counts.set(structuredClone(label), (counts.get(label) ?? 0) + 1);
      masked = applyEdits(masked, edits);
    };
    const excerpts = (): Excerpt[] => {
      // An envelope can interrupt an address or a secret only between lines.
      const { content, envelopes } = splitEnvelopes(masked, envelope !== null && isMultiline(masked));
      return [...envelopes, content];
    };
    if (isKeyLine(message)) {
      const { content } = splitEnvelopes(raw, envelope !== null);
      apply([...valueEdits(raw, [{ ...content, name: 'line of a private key' }])]);
    }
    // Shapes come first, since a field's mask might take the start of one and leave the rest.
    apply([
      ...valueEdits(
        masked,
        excerpts().flatMap((excerpt) => [...secretsByShape(excerpt)]),
      ),
    ]);
    apply([...valueEdits(masked, namedValues(masked, envelope, followsName ? namesWithValue : names))]);
    followsName = kind === 'text' && names.has(NAME_LINE.exec(message)?.[1] ?? '');
    apply(addressEdits(excerpts()));
    return masked;
  }

  return {
    /** An entry's masked text, or `null` if a reader would still find a secret in that. Call it with each, in order. */
    redact(entry: KlogEntry): string | null {
      const masked = mask(entry);
      const readBack = masked === entry.raw ? [entry] : parseKlog(masked);
      // The later lines of a value would show as text if a mask broke their record.
      const fellApart = readBack.length > 1 && readBack.length > parseKlog(entry.raw).length;
      return fellApart || readBack.some((read) => leaks(read, names)) ? null : masked;
    },
    /** How often each name or shape has been masked. */
    counts: counts as ReadonlyMap<string, number>,
    unmatchedNames: (): string[] => fieldNames.filter((name) => !matchedNames.has(name.toLowerCase())),
  };
}

function* namedValues(raw: string, envelope: Envelope | null, names: Names): Iterable<Value> {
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
  const matches = excerpt.text.matchAll(new RegExp(`(?<![\\w.-])${escapePattern(word)}(?![\\w.-])`, 'g'));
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

/** Whether the library's own readers still find an address, a secret or a chosen value. */
function leaks({ message, fields, trace, envelope }: KlogEntry, names: Names): boolean {
  const traceFields = trace && [trace.fields, traceTimeline(trace).map(({ step }) => step.fields)];
  return holdsShape([message, fields, trace, envelope]) || holdsValue([message, fields, traceFields], names);
}

function holdsShape(value: unknown): boolean {
  if (typeof value === 'string') {
    const isMasked = ({ text }: Value): boolean => text.includes('masked-') || ONLY_MASKS.test(text);
    return ![...addressesIn(whole(value))].every(isStandIn) || ![...secretsByShape(whole(value))].every(isMasked);
  }
  return typeof value === 'object' && value !== null && Object.entries(value).flat().some(holdsShape);
}

function holdsValue(value: unknown, names: Names): boolean {
  if (typeof value === 'string') {
    return names.occursIn(value) && findGoValues(value).some((found) => holdsValue(found.value, names));
  }
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, member]) =>
    !Array.isArray(value) && names.masks(key, typeof member === 'string' ? member : JSON.stringify(member))
      ? typeof member !== 'string' || !ONLY_MASKS.test(member)
      : holdsValue(member, names),
  );
}
