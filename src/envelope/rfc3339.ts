const RFC_3339 = /\d\d\d\d-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)(?= |$)/y;

/** The time that is the line's first word, as Go and systemd write it. Older systemd leaves the offset's colon out. */
export function leadingTime(line: string): string | null {
  RFC_3339.lastIndex = 0;
  return RFC_3339.test(line) ? line.slice(0, RFC_3339.lastIndex) : null;
}
