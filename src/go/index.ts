/**
 * Reads the values that Go prints inside messages.
 *
 * @module klog-parser/go
 */

export {};
