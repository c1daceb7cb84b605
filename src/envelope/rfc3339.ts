/** A time as Go and systemd write it. Older systemd leaves the offset's colon out. */
export const RFC_3339 = '\\d\\d\\d\\d-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,20})?(?:Z|[-+]\\d\\d:?\\d\\d)';

/** The same as log stores write it: the `T` may be a space, and the offset may be missing. */
export const ANY_RFC_3339 = '\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d:\\d\\d(?:[.,]\\d{1,20})?(?:Z|[-+]\\d\\d:?\\d\\d)?';

export const LEADING_TIME = /* @__PURE__ */ new RegExp(`${RFC_3339}(?= |$)`, 'y');

/** The time that is the line's first word. */
export function leadingTime(line: string): string | null {
  LEADING_TIME.lastIndex = 0;
  return LEADING_TIME.test(line) ? line.slice(0, LEADING_TIME.lastIndex) : null;
}
