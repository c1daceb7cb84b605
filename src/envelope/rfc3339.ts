const RFC_3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[-+]\d\d:?\d\d)(?= |$)/;

/** The time that is the line's first word, as Go and systemd write it. Older systemd leaves the offset's colon out. */
export function leadingTime(line: string): string | null {
  return line[10] === 'T' ? (RFC_3339.exec(line)?.[0] ?? null) : null;
}
