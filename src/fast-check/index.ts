/**
 * Generators for your own property tests. Needs the optional peer `fast-check` (`>=3`).
 *
 * @module klog-parser/fast-check
 */

export { chunksOf } from './chunks.js';
export { klogLog } from './log.js';
export { klogRecord } from './records.js';
export { klogText } from './text.js';
