/** Names each file as `readLogs` would: by what its path does not share with all the others. */
export function shortNames(paths: readonly string[]): string[] {
  const split = paths.map((path) => path.split(/[/\\]/));
  const [first = []] = split;
  const shared = first.findIndex((name, depth) =>
    split.some((parts) => parts[depth] !== name || depth === parts.length - 1),
  );
  return split.map((parts) => parts.slice(shared).join('/'));
}
