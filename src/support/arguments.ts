const MAX_SHOWN_LENGTH = 40;

/** Names a wrong argument in an error message. Strings are truncated and escaped, since one may be a whole log. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > MAX_SHOWN_LENGTH ? `${value.slice(0, MAX_SHOWN_LENGTH)}...` : value);
  }
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'object' && value !== null) return Object.prototype.toString.call(value);
  return String(value);
}

/** Throws a TypeError unless `value` is a number, and a RangeError unless it passes `isValid`. */
export function checkNumber(name: string, value: unknown, expected: string, isValid: (value: number) => boolean): void {
  if (typeof value === 'number' && isValid(value)) return;
  const message = `${name} must be ${expected}, but got ${describe(value)}.`;
  throw typeof value === 'number' ? new RangeError(message) : new TypeError(message);
}

export function checkFunction(name: string, value: unknown): void {
  if (typeof value !== 'function') throw new TypeError(`${name} must be a function, but got ${describe(value)}.`);
}

/** Whether a value that a caller passed has the method, whatever its declared type. */
export function hasMethod(value: unknown, name: PropertyKey): boolean {
  return typeof (value as Record<PropertyKey, unknown> | null | undefined)?.[name] === 'function';
}

/** The time of a Date, from whichever realm; `null` for anything else. */
export function epochMsOfDate(value: unknown): number | null {
  return Object.prototype.toString.call(value) === '[object Date]' ? (value as Date).getTime() : null;
}
