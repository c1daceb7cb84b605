/**
 * Reads and follows files, as people have them.
 *
 * @module klog-parser/node
 */

export {};
