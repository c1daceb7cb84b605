// Every reader and reducer that knows a wording, and text that is made to trouble their patterns.
import assert from 'node:assert/strict';
import * as apiserver from '../../src/findings/apiserver/index.js';
import * as cluster from '../../src/findings/cluster/index.js';
import { errorCause, errorChain, parseKlog, patterns, run } from '../../src/index.js';
import { jsonLines } from '../read-fixtures.js';

export const READERS = {
  errorCause,
  errorChain,
  failure: cluster.failure,
  clusterEvent: cluster.clusterEvent,
  objectRefs: cluster.objectRefs,
  podProblem: cluster.podProblem,
  httpRequest: apiserver.httpRequest,
  slowRequest: apiserver.slowRequest,
  webhookFailure: apiserver.webhookFailure,
};

export const REDUCERS = {
  patterns,
  crashes: cluster.crashes,
  leaderElections: cluster.leaderElections,
  podProblems: cluster.podProblems,
  throttling: cluster.throttling,
  watchFailures: cluster.watchFailures,
  httpRequests: (by = 'client') => apiserver.httpRequests(by),
  slowRequests: (by = 'resource') => apiserver.slowRequests(by),
  inventory: apiserver.inventory,
  stalls: apiserver.stalls,
  startups: apiserver.startups,
  webhookFailures: apiserver.webhookFailures,
};

export const CASES = [...jsonLines('findings.jsonl'), ...jsonLines('failures.jsonl')];
/** An entry in each wording. */
export const WORDED_ENTRIES = CASES.flatMap(({ input }) => parseKlog(input));

/** What the patterns look for, and so what could make one start again and again. */
const BAIT = [
  ...['"', '\\', '\\"', ' ', ': ', '; ', '. ', '.', '/', '_', '-', '(', ')', '[', ']', '{', "'", '\n', 'a', '0', ' ('],
  ...['a_a(', 'a/', ' [', '\n [', 'desc = ', 'request: ', '/namespaces/', '&watch=', "}): type: '", 'goroutine 1 [\n'],
  ...['service "', 'Post http://', 'an error on the server ("', 'panic(', '; waiting', ' [recovered]', 'IPv4:'],
  ...['dial tcp ', 'lookup ', 'Get "https://', 'User "', 'v1.', '/v1', '" not found', 'x509: ', ' with'],
];

/** Nothing may throw, and every result is plain JSON. */
export function checkFindings(entries) {
  const results = [
    ...Object.values(READERS).map((read) => entries.map((entry) => read(entry))),
    ...Object.values(REDUCERS).map((create) => run(entries, create())),
  ];
  const isPlain = (value) => value !== undefined && (typeof value !== 'number' || Number.isFinite(value));
  JSON.stringify(results, (key, value) => (isPlain(value) ? value : assert.fail(`${key} is ${value}`)));
}

/** Picks a wording and a place in its message or a field. Returns a function that repeats some bait there. */
export function hostileWording({ below, pick }) {
  const entry = pick(WORDED_ENTRIES);
  const key = pick([null, ...Object.keys(entry.fields).filter((name) => typeof entry.fields[name] === 'string')]);
  const text = key === null ? entry.message : entry.fields[key];
  const at = below(text.length + 1);
  const unit = pick([pick(BAIT), pick(BAIT) + pick(BAIT), text.slice(at, at + 1 + below(40)) || ' ']);
  // A pattern backtracks most when what it needs next never comes.
  const ending = pick([text.slice(at), '', pick(BAIT)]);
  return (length) => {
    const grown = text.slice(0, at) + unit.repeat(Math.ceil(length / unit.length)) + ending;
    return key === null ? { ...entry, message: grown } : { ...entry, fields: { ...entry.fields, [key]: grown } };
  };
}
