import { isDockerRow } from '../../envelope/docker.js';
import { findKlog } from '../../envelope/find-klog.js';
import { isObject, type Members } from '../../envelope/row/members.js';
import { rebuildHeader } from '../../envelope/row/gke-header.js';
import type { Diagnostic } from '../../model/diagnostic.js';

/** One line of an export, or several that were stored as one. */
export interface Row {
  readonly text: string;
  /** `null` for text that is no row, such as a note before the document. */
  readonly members: Members | null;
  /** Whether it has just the members of Docker's own row. */
  readonly isDocker?: boolean;
  /** The row has no text, so `text` is its JSON. */
  readonly isTextless?: boolean;
  /** What is wrong with it. */
  readonly diagnostic?: Diagnostic | undefined;
}

/** `null` if the members hold no text. `value` is what they were read from. */
export function toRow(members: Members, value: unknown): Row | null {
  if (members.text === undefined) return null;
  return { text: rebuildHeader(members) + members.text, members, isDocker: isObject(value) && isDockerRow(value) };
}

/** Whether the text's first line is klog. */
export function isKlog(text: string): boolean {
  const lineEnd = text.indexOf('\n');
  return findKlog(lineEnd < 0 ? text : text.slice(0, lineEnd).trimEnd()) !== null;
}
