/**
 * Reads and follows files, as people have them.
 *
 * @module klog-parser/node
 */

export { openLog } from './open.js';
export { readLog, readLogs, type ReadOptions } from './read.js';
