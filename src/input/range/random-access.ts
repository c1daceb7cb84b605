import { checkFunction, checkNumber, describe } from '../../support/arguments.js';

/** A UTF-8 log that can be read at any byte: a file handle, a Blob, an HTTP range request. */
export interface RandomAccess {
  /** In bytes. */
  readonly size: number;
  /** The bytes from `start` up to `end`, which is never past `size`. */
  readonly read: (start: number, end: number) => Promise<Uint8Array> | Uint8Array;
}

export function checkRandomAccess(log: unknown): void {
  if (typeof log !== 'object' || log === null) {
    throw new TypeError(`log must be an object such as { size, read(start, end) }, but got ${describe(log)}.`);
  }
  const { size, read } = log as Partial<RandomAccess>;
  checkNumber('log.size', size, 'a whole number of bytes', (bytes) => Number.isSafeInteger(bytes) && bytes >= 0);
  checkFunction('log.read', read);
}

/** A copy, since the caller may reuse its buffer. Too many or too few bytes would move every cut, so they throw. */
export async function readBytes(log: RandomAccess, start: number, end: number): Promise<Uint8Array> {
  const bytes: unknown = await log.read(start, end);
  const call = `log.read(${start}, ${end})`;
  if (!ArrayBuffer.isView(bytes)) throw new TypeError(`${call} must give a Uint8Array, but gave ${describe(bytes)}.`);
  if (bytes.byteLength !== end - start) {
    const advice = 'Check that `end` is left out, and that the log has not shrunk.';
    throw new RangeError(`${call} must give ${end - start} bytes, but gave ${bytes.byteLength}. ${advice}`);
  }
  return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
}
