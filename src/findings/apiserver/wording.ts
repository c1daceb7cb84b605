// Every phrase that the findings depend on, as Kubernetes 1.21 to 1.34 write it. Unlike call sites, these rarely move.

/** Names of traces and spans. */
export const WEBHOOK_CALL = /^Call (?:mutating|validating) webhook/;
export const ETCD_CALL = /\betcd3\b/;

/** The fields of a request's trace. 1.21 and 1.23 have only the last four. */
export const TRACE_FIELD = {
  verb: 'verb',
  resource: 'resource',
  namespace: 'namespace',
  url: 'url',
  userAgent: 'user-agent',
  clientAddress: 'client',
  auditId: 'audit-id',
} as const;

export const LEASES = 'leases';

/** The policy, the webhook's name and the error. A failure that is let through is logged again in other words. */
export const WEBHOOK_FAILURE = /^Failed calling webhook, failing (open|closed) ([^\s:]+): ([^]*)/;
export const WEBHOOK_URL = /\bPost "?(https?:\/\/[^\s"]+?)"?: /;
/** The first that matches wins. Every URL holds `?timeout=`, so that word alone says nothing. */
export const WEBHOOK_CAUSES = [
  ['connection-refused', /connection refused/],
  ['service-not-found', /service "[^"]*" not found/],
  ['timeout', /deadline exceeded|i\/o timeout|Client\.Timeout/],
  ['tls', /x509:|tls:/],
] as const;

/** The first records of a process. Each is written once, so a repeat shows a restart. */
export const OPENING = /^(FLAG: --[^=\s]*|external host was not specified)/;
export const VERSION = /^Version: (v\d\S*)/;
/** The controller manager and the scheduler give their version in a field. */
export const STARTING = /^Starting(?: Kubernetes Scheduler)?$/;
export const VERSION_FIELD = 'version';
export const SERVING = /^Serving securely on /;

/** The name follows `for`, or stands in a field. */
export const CACHE_WAIT = /^Waiting for caches to sync(?: for (.*)|$)/;
export const CACHE_SYNCED = /^Caches are synced(?: for (.*)|$)/;
export const CACHE_NAME_FIELDS = ['controller', 'logger'] as const;

export const SERVICE_ALLOCATED = 'allocated clusterIPs';
export const SERVICE_FIELD = 'service';
export const CLUSTER_IPS_FIELD = 'clusterIPs';
/** An address in `{"IPv4":"10.96.0.1"}`, or in 1.23's `map[IPv4:10.96.0.1]`. */
export const CLUSTER_IP = /IPv[46]"?:"?([\da-f.:]+)/gi;

/** The core group's name is empty. */
export const API_ADDED = /^Adding GroupVersion (?:(\S*) )?(\S+) to ResourceManager/;
export const API_SKIPPED = /^Skipping API (\S+) because it has no resources/;
export const QUOTA_EVALUATOR = /^quota admission added evaluator for: (\S+)/;
