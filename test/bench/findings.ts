// What the cluster findings cost beside the parse that feeds them.
import { combine, createParser, run } from 'klog-parser';
import { crashes, leaderElections, podProblems, throttling, watchFailures } from 'klog-parser/cluster';
import { createRandom } from '../random.js';
import { fixture, jsonLines } from '../read-fixtures.js';
import { makeWorkload } from './workloads.js';

const WORKLOAD_BYTES = 16e6;
const CHUNK_BYTES = 1 << 16;
const PODS = 200;

const clusterFindings = () =>
  combine({
    crashes: crashes(),
    elections: leaderElections(),
    pods: podProblems(),
    throttling: throttling(),
    watches: watchFailures(),
  });

const healthyLines = (...names) => names.map((name) => fixture(`captures/${name}.log`)).join('');

/** The captures' own lines, and after every `spacing` of them a record in one of the findings' wordings. */
function withFailures(spacing) {
  const { below, pick } = createRandom(1);
  const failures = jsonLines('findings.jsonl')
    .filter(({ id }) => /^(?:leader|watch|throttling|pod)-/.test(id))
    .flatMap(({ input }) => input.split(/^(?=[IWEF]\d{4} )/m));
  const records = healthyLines('kube-controller-manager-1.34-v2', 'kube-scheduler-1.34-v2').split(/^(?=[IWEF]\d{4} )/m);
  const failure = () => pick(failures).replaceAll(/cart-0|web-\d/g, `web-${below(PODS)}`);
  return () => records.map((record, index) => (index % spacing === 0 ? record + failure() : record)).join('');
}

const WORKLOADS = {
  'API server': () => () => healthyLines('kube-apiserver-1.34-v2'),
  'controller manager and scheduler': () => () =>
    healthyLines('kube-controller-manager-1.34-v2', 'kube-scheduler-1.34-v2'),
  '1 record in 10 a failure': () => withFailures(9),
  '1 record in 2 a failure': () => withFailures(1),
  // The worst case: these two invent a name for each record, so the result grows with the log.
  'structured: 1 record in 2 a problem of a new pod': () => () => makeWorkload('structured', WORKLOAD_BYTES).toString(),
  'plain: 1 record in 4 a new lease': () => () => makeWorkload('plain', WORKLOAD_BYTES).toString(),
};

function parse(bytes, take) {
  const parser = createParser({ year: 2026 });
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) take(parser.push(bytes.subarray(at, at + CHUNK_BYTES)));
  take(parser.end());
}

export const FINDINGS_WORKLOADS = Object.keys(WORKLOADS);

/** The two pieces of work whose times are divided: all the cluster reducers, and a streaming parse that keeps nothing. */
export function findingsAndParse(name) {
  const next = WORKLOADS[name]();
  const parts = [];
  for (let total = 0; total < WORKLOAD_BYTES; total += parts.at(-1).length) parts.push(next());
  const bytes = Buffer.from(parts.join(''));
  const entries = [];
  parse(bytes, (batch) => entries.push(...batch));
  return [() => run(entries, clusterFindings()), () => parse(bytes, () => {})];
}
