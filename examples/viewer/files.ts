// Turns what the user gave into a list of files.

export interface Input {
  /** Each is named by its path, if it came in a folder. */
  readonly files: File[];
  /** What the browser would not open, and why. */
  readonly failures: string[];
}

const EXAMPLE_PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler'];

export async function exampleFiles(): Promise<Input> {
  const files = EXAMPLE_PROGRAMS.map(async (program) => {
    const name = `${program}.log.gz`;
    const response = await fetch(name);
    if (!response.ok) throw new Error(`The server answered ${response.status} for ${name}.`);
    return new File([await response.blob()], name);
  });
  return chosenFiles(await Promise.all(files));
}

export function chosenFiles(files: Iterable<File>): Input {
  return { files: Array.from(files, (file) => withPath(file, file.webkitRelativePath || file.name)), failures: [] };
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<Input> {
  // The browser empties both lists at the first `await`.
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return chosenFiles(files);
  const input: Input = { files: [], failures: [] };
  for (const entry of entries) await collect(entry, input);
  return input;
}

async function collect(entry: FileSystemEntry, input: Input): Promise<void> {
  const path = entry.fullPath.slice(1);
  try {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      input.files.push(withPath(file, path));
      return;
    }
    // A folder's entries come in batches, and the last is empty.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const nextBatch = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
      for (const child of batch) await collect(child, input);
    }
  } catch (reason) {
    input.failures.push(`${path}: ${String(reason)}`);
  }
}

/** The path tells triage which pod a `0.log` belongs to. No bytes are copied. */
function withPath(file: File, path: string): File {
  return new File([file], path, { lastModified: file.lastModified });
}
