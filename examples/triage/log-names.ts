/** A container's id, or an image's. */
const LONG_ID = /\b([\da-f]{12})[\da-f]{52}\b/g;

/** For reading: a must-gather's paths and a container's hold an id of 64 digits. A shell still finds the file. */
export function abbreviated(name: string): string {
  return name.replace(LONG_ID, '$1*');
}

/** Names each file by what its path does not share with all the others. */
export function shortNames(paths: readonly string[]): string[] {
  const split = paths.map((path) => path.split(/[/\\]/));
  const [first = []] = split;
  const shared = first.findIndex((name, depth) =>
    split.some((parts) => parts[depth] !== name || depth === parts.length - 1),
  );
  return split.map((parts) => parts.slice(shared).join('/'));
}
