import { detachString } from '../support/strings.js';
import { hasAt } from './characters.js';

const SLOT_COUNT = 1024;
const MAX_KEYS_IN_SLOT = 4;
/** Only keys of this form are remembered, because every scanner accepts them in any position. */
const ORDINARY_KEY = /^[a-zA-Z][\w.-]{1,63}$/;

interface RecentKey {
  readonly key: string;
  /** The key and the sign after it. */
  readonly written: string;
}

/**
 * The keys that a log keeps using. Recognising one saves reading it letter by letter, and reusing its string saves the
 * engine a lookup when it becomes a property name. The cache changes no result, so parsers share it.
 */
export class RecentKeys {
  private readonly slots: (readonly RecentKey[])[] = new Array<RecentKey[]>(SLOT_COUNT).fill([]);

  /** `sign` is what ends a key. */
  constructor(private readonly sign: string) {}

  /** The recent key that stands at `start` with its sign, before `end`. */
  at(text: string, start: number, end: number): string | null {
    if (start + 2 >= end) return null;
    for (const { key, written } of this.slots[slotAt(text, start)] ?? []) {
      if (start + written.length <= end && hasAt(text, written, start)) return key;
    }
    return null;
  }

  /** Takes note of a key, and returns it. */
  add(key: string): string {
    if (!ORDINARY_KEY.test(key)) return key;
    const written = detachString(key + this.sign);
    const slot = slotAt(written, 0);
    this.slots[slot] = [{ key: detachString(key), written }, ...(this.slots[slot] ?? [])].slice(0, MAX_KEYS_IN_SLOT);
    return key;
  }
}

function slotAt(text: string, start: number): number {
  return (text.charCodeAt(start) * 33 + text.charCodeAt(start + 2)) & (SLOT_COUNT - 1);
}
