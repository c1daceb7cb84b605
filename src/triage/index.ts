/**
 * One answer for a whole bundle of logs: what is wrong, since when, why we think so, and where to look.
 *
 * @module klog-parser/triage
 */

export type { Evidence } from '../findings/shared/evidence.js';
export { isEvidence } from './identity.js';
export { formatTriage } from './report/report.js';
export type { Finding, Findings, Problem, Triage } from './result.js';
export { triage } from './triage.js';
