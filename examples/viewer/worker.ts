// Reads the files, off the page's thread. Only a result of bounded size goes back, however large they are.
import { parse } from 'csv-parse/browser/esm/sync';
import { parseForeign, readBlobs, runAsync, type KlogEntry, type NamedEntry } from 'klog-parser';
import { isEvidence, triage, type Problem, type Triage } from 'klog-parser/triage';

/** With no problem, the result is a `Triage`. With one, it is that problem's `Lines`. */
export interface Job {
  readonly files: File[];
  readonly problem?: Problem;
}

export type Reply = { readonly percentRead: number } | { readonly result: Triage | Lines };

export interface Lines {
  readonly lines: Line[];
  readonly hasMore: boolean;
  /** Why a file could not be read this time. A browser refuses one that has changed since it was chosen. */
  readonly failures: string[];
}

export interface Line {
  /** The log and the line number. */
  readonly place: string;
  readonly entry: KlogEntry;
  /** The entry as it was logged. A panic's stack is added to it. */
  text: string;
}

const MAX_LINES = 300;
/** The page stands still while it receives a result, so fewer lines are sent if they are long. */
const MAX_CHARACTERS = 500_000;

addEventListener('message', ({ data }: MessageEvent<Job>) => {
  // `reportError` raises the page's `error` event for this worker, which a rejected promise does not.
  work(data).then((result) => reply({ result }), reportError);
});

function reply(message: Reply): void {
  postMessage(message);
}

async function work({ files, problem }: Job): Promise<Triage | Lines> {
  const entries = readBlobs(files, {
    onProgress: ({ bytesRead, bytesTotal }) =>
      reply({ percentRead: Math.floor((100 * bytesRead) / (bytesTotal || 1)) }),
    parseCsv: (text, { delimiter }) => parse<object>(text, { delimiter, columns: true, skip_empty_lines: true }),
  });
  return problem ? findLines(entries, problem) : runAsync(entries, triage());
}

async function findLines(entries: AsyncIterable<NamedEntry>, problem: Problem): Promise<Lines> {
  const lines: Line[] = [];
  const failures: string[] = [];
  const panicByLog = new Map<string, Line>();
  let characters = 0;
  for await (const { log, line, entry } of entries) {
    for (const { code, message } of entry.diagnostics) {
      if (code === 'unreadable-file') failures.push(`${log}: ${message}`);
    }
    const panic = panicByLog.get(log);
    if (panic && (entry.format === 'go-panic' || entry.format === 'blank')) {
      panic.text += entry.raw;
      characters += entry.raw.length;
      if (characters >= MAX_CHARACTERS) return { lines, hasMore: true, failures };
      continue;
    }
    panicByLog.delete(log);
    if (!isEvidence(entry, problem)) continue;
    if (lines.length === MAX_LINES || characters >= MAX_CHARACTERS) return { lines, hasMore: true, failures };
    const found = { place: line ? `${log}:${line}` : log, entry: parseForeign(entry), text: entry.raw };
    if (entry.format === 'go-panic') panicByLog.set(log, found);
    lines.push(found);
    characters += entry.raw.length;
  }
  return { lines, hasMore: false, failures };
}
