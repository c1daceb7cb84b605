// Every phrase that the findings depend on, as Kubernetes 1.21 to 1.36 write it. Unlike call sites, these rarely move.

/** Names of traces and spans. */
export const WEBHOOK_CALL = /^Call (?:mutating|validating|conversion) webhook/;
export const ETCD_CALL = /\betcd3\b/;
/**
 * The server's verbs, its calls to storage and its calls to webhooks; before 1.17 a URL follows the verb. Any program
 * may write a Trace, and each release adds some, so the ones that count are listed.
 */
export const SERVER_TRACE =
  /^(?:(?:Get|List|Create|Update|Patch|Delete|DeleteCollection)(?:$| \/)|SerializeObject$|[Cc]acher[ .]|Call \w+ webhook)|\betcd3?\b/;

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

/** The line that -v=3 writes for each request. */
export const HTTP = {
  message: 'HTTP',
  fields: { verb: 'verb', url: 'URI', latency: 'latency', status: 'resp', userAgent: 'userAgent', auditId: 'audit-ID' },
  /** To 1.18: the verb, the URL, the latency and the status. */
  printf: /^([A-Z]+) (\S+): \(([^\s)]+)\) (\d+|hijacked)/,
  /** Then the user agent and the address: at once, or on the line after a stack. */
  printfCaller: /^ \[(.*) \S+\]$/m,
  /** The oldest versions print the header's list of values. */
  agentList: /^\[(.*)\]$/,
} as const;

/** What marks a request that stays open. */
export const LONG_RUNNING = {
  verb: 'WATCH',
  watchQuery: /[?&]watch=(?:true|1)(?:&|$)/,
  pods: 'pods',
  streams: /^(?:exec|attach|portforward)$/,
  log: 'log',
  followQuery: /[?&]follow=(?:true|1)(?:&|$)/,
} as const;

/** The policy, the webhook's name and the error. A failure that is let through is logged again in other words. */
export const WEBHOOK_FAILURE = /^Failed calling webhook, failing (open|closed) ([^\s:]+): ([^]*)/;
export const WEBHOOK_URL = /\bPost "?(https?:\/\/[^\s"]+?)"?: /;
/** The first that matches wins. Every URL holds `?timeout=`, so that word alone says nothing. */
export const WEBHOOK_CAUSES = [
  ['connection-refused', /connection refused/],
  ['service-not-found', /service "[^"]*" not found/],
  ['no-endpoints', /no endpoints available for service/],
  ['timeout', /deadline exceeded|i\/o timeout|Client\.Timeout|TLS handshake timeout|connection timed out/],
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
/** From 1.36 a wait has no name, and is answered twice: for the informer, and for its handler. */
export const UNNAMED_CACHE = {
  waiting: 'Waiting',
  done: 'Done waiting',
  subjectField: 'for',
  subject: 'caches',
  instanceField: 'instance',
  handler: ' + event handler ',
} as const;

export const SERVICE_ALLOCATED = 'allocated clusterIPs';
export const SERVICE_FIELD = 'service';
export const CLUSTER_IPS_FIELD = 'clusterIPs';
/** An address in `{"IPv4":"10.96.0.1"}`, or in 1.23's `map[IPv4:10.96.0.1]`. */
export const CLUSTER_IP = /IPv[46]"?:"?([\da-f.:]+)/gi;

/** The core group's name is empty. */
export const API_ADDED = /^Adding GroupVersion (?:(\S*) )?(\S+) to ResourceManager/;
export const API_SKIPPED = /^Skipping API (\S+) because it has no resources/;
export const QUOTA_EVALUATOR = /^quota admission added evaluator for: (\S+)/;
