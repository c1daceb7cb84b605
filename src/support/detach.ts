/** Engines copy shorter slices, and make longer ones point into their parent. */
const MIN_SLICE_LENGTH = 13;

/** An equal string that does not keep the chunk that it was cut from alive. */
export function detachString(text: string): string {
  return text.length < MIN_SLICE_LENGTH ? text : [text.slice(0, 1), text.slice(1)].join('');
}
