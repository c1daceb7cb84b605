import { fieldText, type KlogRecord } from '../../model/entry.js';
import { maskWords } from './mask.js';

/** Returns what a record has in common with its repeats: its first line, with the varying words masked. */
export function templateOf(record: KlogRecord): string {
  const { trace, message } = record;
  // Before Kubernetes 1.17, a trace's name held the request's URL.
  if (trace !== null) return `Trace "${trace.name.includes('/') ? maskWords(trace.name) : trace.name}"`;
  // Kubernetes logs all unhandled errors with the same message, so only the error tells them apart.
  const error = message === 'Unhandled Error' ? fieldText(record, 'err') : null;
  return maskWords(error === null ? message : `${message}: ${error}`);
}

/** Returns the name of the source file. Its directory is dropped, because only the JSON format has one. */
export function fileNameOf({ source: { file } }: KlogRecord): string {
  return file.slice(file.lastIndexOf('/') + 1);
}
