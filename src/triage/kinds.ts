// What triage says of each kind of failure. A kind that has no row is titled by its record's own words.
import type { Traits } from './observe/observe.js';

interface Kind {
  /** What a title says before the cause. Without it, the title is the record's own text. */
  readonly heading?: (subject: string) => string;
  readonly advice: string | null;
  /** What many failures with different subjects must share to be one problem; `null` if this one stands alone. */
  readonly familyOf?: (traits: Traits) => string | null;
}

/** These are a pod's own doing. Any other reason is mostly that of its node, and hits every pod there. */
const POD_OWN_REASON = /BackOff|Probe|Image|Container/;

const byReason = ({ reason }: Traits): string => reason;

export const KINDS: Readonly<Partial<Record<string, Kind>>> = {
  unreachable: {
    heading: (subject) => `Cannot reach ${subject}`,
    advice: 'Check that something runs and listens at that address, and read the end of its log.',
    familyOf: ({ subject, reason }) => `${subject?.split(':').at(-1) ?? ''} ${reason}`,
  },
  dns: {
    heading: (subject) => `Cannot look up ${subject}`,
    advice: 'Check the name, and then that the DNS server runs and can be reached from where this was logged.',
    familyOf: byReason,
  },
  tls: {
    heading: (subject) => `TLS fails with ${subject}`,
    advice: "Check the certificate's dates, names and issuer, and the clocks on both sides.",
    familyOf: byReason,
  },
  'api-unavailable': {
    heading: (subject) => `API ${subject} is unavailable`,
    advice: 'Run `kubectl get apiservices`, and check the pods behind the Service that it names.',
    familyOf: byReason,
  },
  forbidden: {
    heading: (subject) => `User ${subject} is forbidden`,
    advice: "Check that user's roles and bindings, with `kubectl auth can-i --list --as USER`.",
  },
  unauthorized: {
    advice: "Find the client whose token or certificate has expired or is another cluster's, and check the clocks.",
  },
  rejected: {
    heading: (subject) => `Rejected by ${subject}`,
    advice: 'Change the object so that it meets that policy, or exempt its namespace.',
  },
  quota: {
    heading: (subject) => `Quota ${subject} is exceeded`,
    advice: 'Run `kubectl describe resourcequota` in that namespace, and then raise the quota or ask for less.',
  },
  'missing-kind': {
    heading: (subject) => `The API server does not serve ${subject}`,
    advice: 'Check with `kubectl api-resources` that its CRD or API is installed, in the version that is asked for.',
  },
  exhausted: {
    advice: 'Find what has used up that resource where this was logged, and free it or raise its limit.',
  },
  'address-in-use': {
    heading: (subject) => `Cannot listen on ${subject}`,
    advice: 'Find the process that holds the port with `ss -lntp`. It is often an older copy of the same program.',
  },
  file: {
    advice: 'Check that the path exists where the program runs, how it is mounted, and who may use it.',
    familyOf: byReason,
  },
  etcd: {
    heading: () => 'etcd',
    advice: "Read etcd's own log, and check its disk's latency, its members and `etcdctl endpoint status`.",
  },
  'not-found': {
    advice: 'Check the name and the namespace, and then whatever should have created the object.',
    familyOf: ({ subject }) => subject?.split(' ', 1)[0] ?? null,
  },
  node: {
    heading: (subject) => `Node ${subject}`,
    advice: 'Run `kubectl describe node`, and check that its kubelet runs and can reach the API server.',
    familyOf: () => '',
  },
  pod: {
    heading: (subject) => `Pod ${subject}`,
    advice: 'Run `kubectl describe pod`, and `kubectl logs --previous` if its container has started.',
    familyOf: ({ reason }) => (POD_OWN_REASON.test(reason) ? null : reason),
  },
  // This is no kind, but any failure to call a webhook has this advice.
  webhook: { advice: "Check the pods behind the webhook's Service, and whether its failure policy rejects requests." },
  crash: { advice: 'Read the lines just before and after the death, which hold its last errors and any stack.' },
  other: { advice: null, familyOf: (traits) => (traits.hasError ? traits.reason : null) },
};
