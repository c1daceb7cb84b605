import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { DATA_AFTER_GZIP, type Decompressor } from '../input/files/gzip.js';
import { ignore } from '../input/stream/reader.js';

export function openDecompressor(onOutput: (bytes: Uint8Array) => void): Decompressor {
  const stream = createGunzip({ chunkSize: 2 ** 16 })
    .on('data', onOutput)
    .on('error', ignore);
  let bytesGiven = 0;
  return {
    async write(bytes) {
      // zlib takes a zero byte after the gzip data for padding, and silently ignores all that follows. So the ignored
      // bytes are checked here.
      const isInPadding = stream.bytesWritten < bytesGiven;
      bytesGiven += bytes.length;
      if (!isInPadding) {
        await new Promise((resolve, reject) => {
          stream.once('error', reject).write(bytes, () => {
            resolve(stream.off('error', reject));
          });
        });
      }
      const ignored = bytes.subarray(Math.max(0, bytes.length - (bytesGiven - stream.bytesWritten)));
      if (ignored.some((byte) => byte !== 0)) throw new Error(DATA_AFTER_GZIP);
    },
    end: () => finished(stream.end()),
    destroy: () => stream.destroy(),
  };
}
