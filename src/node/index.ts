/**
 * Reads and follows files, as people have them.
 *
 * @module klog-parser/node
 */

export { followLog, type FollowBatch, type FollowOptions } from './follow/follow.js';
export type { FollowPosition } from './follow/position.js';
export { openLog } from './open.js';
export { readLog, readLogs } from './read.js';
export type { ReadOptions } from '../input/files/read-files.js';
