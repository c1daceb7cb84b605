/**
 * Findings from what every component logs through the Go runtime and client-go, and from what the kubelet and the
 * scheduler log about pods: printf, structured and JSON wordings alike. Each list has the most frequent first.
 *
 * @module klog-parser/cluster
 */

export { clusterEvent, type ClusterEvent } from './cluster-event.js';
export { crashes, type Crash } from './crashes/crashes.js';
export { leaderElections } from './leader-elections.js';
export { objectRefs } from './object-refs.js';
export { podProblem, podProblems, type PodProblem } from './pod-problems.js';
export type { ObjectRef } from './object-ref.js';
export { throttling } from './throttling.js';
export { watchFailures } from './watch-failures.js';
