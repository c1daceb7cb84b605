/**
 * Reads log files and directories, and follows a file as it grows. It runs on Node, Bun and Deno.
 *
 * @module klog-parser/node
 */

export { followLog, type FollowBatch, type FollowOptions } from './follow/follow.js';
export type { FollowPosition } from './follow/position.js';
export { openLog, type OpenedLog } from './open.js';
export { readLog, readLogs } from './read.js';
export type { ReadOptions } from '../input/files/read-files.js';
