/**
 * One answer for a whole bundle of logs: what is wrong, since when, and where to look.
 *
 * @module klog-parser/triage
 */

export { formatTriage } from './report.js';
export type { Finding, Problem, Triage } from './result.js';
export { triage } from './triage.js';
