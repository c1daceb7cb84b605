/**
 * Generators for your own property tests. Needs the optional peer `fast-check` (`>=3`).
 *
 * @module klog-parser/fast-check
 */

export { klogText } from './logs.js';
export { klogRecord } from './records.js';
