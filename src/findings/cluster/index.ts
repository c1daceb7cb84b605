/**
 * Reducers that find crashes, lost leases, failing watches, throttling and pod problems in the log of any Kubernetes
 * component. They read printf, structured and JSON records alike.
 *
 * @module klog-parser/cluster
 */

export { clusterEvent, type ClusterEvent } from './cluster-event.js';
export type { Crash } from './crashes/crash-counts.js';
export { crashes } from './crashes/crashes.js';
export { failure, type Failure } from './failure/failure.js';
export { leaderElections } from './leader-elections.js';
export type { LeaderElection } from './lease-history.js';
export { mentions } from './mentions.js';
export { objectRefs } from './object-refs.js';
export { podProblem, podProblems, type FailingPod, type PodProblem } from './pod-problems.js';
export type { ObjectRef } from './object-ref.js';
export { throttling, type Throttling } from './throttling.js';
export { watchFailures, type FailingWatch } from './watch-failures.js';
