/**
 * Generators of klog text and records for your own property tests. They need the optional peer dependency `fast-check`,
 * version 3 or later.
 *
 * @module klog-parser/fast-check
 */

export { chunksOf } from './chunks.js';
export { klogLog, type GeneratedLog, type KlogLogOptions } from './log.js';
export { klogRecord } from './records.js';
export { klogText } from './text.js';
