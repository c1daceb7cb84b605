import { readColor } from './color.js';
import { readCri } from './cri.js';
import { readDocker } from './docker.js';
import { readGoTest } from './go-test.js';
import { readJournald } from './journald.js';
import { readKubectl } from './kubectl.js';
import type { Layer, LayerReader } from './layer.js';
import { readTimestamp } from './timestamp.js';

/** Every known format. The first that fits wins, so those that start with a time come before the bare timestamp. */
const READERS: readonly LayerReader[] = [
  readCri,
  readDocker,
  readGoTest,
  readKubectl,
  readColor,
  readJournald,
  readTimestamp,
];

/** Reads the outermost known wrapper of a line. */
export function readLayer(line: string): Layer | null {
  for (const read of READERS) {
    const layer = read(line);
    if (layer !== null) return layer;
  }
  return null;
}
