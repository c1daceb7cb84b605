import { fieldText, type KlogRecord } from '../../model/entry.js';
import { maskWords } from './mask.js';

/** What a record has in common with its repeats: the first line of its text, with the varying words masked. */
export function templateOf(record: KlogRecord): string {
  const { trace, message } = record;
  // Before Kubernetes 1.17, a trace's name held the request's URL.
  if (trace !== null) return `Trace "${trace.name.includes('/') ? maskWords(trace.name) : trace.name}"`;
  // Kubernetes sends every error that nobody handles through one message.
  const error = message === 'Unhandled Error' ? fieldText(record, 'err') : null;
  return maskWords(error === null ? message : `${message}: ${error}`);
}

/** The call site's file without its directory, which only the JSON format keeps. */
export function fileNameOf({ source: { file } }: KlogRecord): string {
  return file.slice(file.lastIndexOf('/') + 1);
}
