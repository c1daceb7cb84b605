import type { KlogEntry, NamedEntry } from '../../index.js';
import { detach } from '../../reducers/structures/copy.js';

/** An entry that shows a problem, and where it was read. */
export interface Evidence {
  /** The name of its log. */
  readonly log: string;
  /** The path that it was read from; `null` if the input did not say. */
  readonly file: string | null;
  /** Its line in that file, counted from 1; `null` if the file is a document or was put in order first. */
  readonly line: number | null;
  /** The entry itself. Each of its texts is cut to 20,000 characters. */
  readonly entry: KlogEntry;
}

/**
 * This is enough for a message that prints a whole container before its error, and cuts a fatal one that lists every
 * goroutine.
 */
export const MAX_TEXT_LENGTH = 20_000;

export function evidenceOf({ log, file, line }: NamedEntry, entry: KlogEntry): Evidence {
  const clip = <Value>(value: Value): Value | string =>
    typeof value === 'string' ? value.slice(0, MAX_TEXT_LENGTH) : value;
  const kept =
    entry.raw.length <= MAX_TEXT_LENGTH
      ? entry
      : {
          ...entry,
          raw: clip(entry.raw),
          message: clip(entry.message),
          fields: Object.fromEntries(Object.entries(entry.fields).map(([key, value]) => [key, clip(value)])),
        };
  return detach({ log, file: file ?? null, line: line === undefined ? entry.lineNumber : line, entry: kept });
}
