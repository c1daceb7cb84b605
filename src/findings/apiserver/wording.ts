// Every phrase that the findings depend on, as Kubernetes 1.21 to 1.36 write it. Records are recognised by their
// wording, because it changes less often than their file and line.

/** These two match the name of a trace or of a span. */
export const WEBHOOK_CALL = /^Call (?:mutating|validating|conversion) webhook/;
export const ETCD_CALL = /\betcd3\b/;
/**
 * The names of the API server's own traces: its verbs, and its calls to storage and to webhooks. Before 1.17 a URL
 * follows the verb. Other programs write traces too, and each release adds some, so only the names listed here count.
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
  /** Up to 1.18 the line is plain text. The groups are the verb, the URL, the latency and the status. */
  printf: /^([A-Z]+) (\S+): \(([^\s)]+)\) (\d+|hijacked)/,
  /** The user agent and the address follow the status, either directly or on the line after a stack. */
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

/**
 * The groups are the policy, the webhook's name and the error. A call that fails open is logged a second time, in words
 * that this does not match.
 */
export const WEBHOOK_FAILURE = /^Failed calling webhook, failing (open|closed) ([^\s:]+): ([^]*)/;
export const WEBHOOK_URL = /\bPost "?(https?:\/\/[^\s"]+?)"?: /;
/**
 * The first pattern that matches gives the cause. Every webhook's URL holds `?timeout=`, so that word alone does not
 * show a timeout.
 */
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

/** The cache's name follows `for`, or is in one of the fields below. */
export const CACHE_WAIT = /^Waiting for caches to sync(?: for (.*)|$)/;
export const CACHE_SYNCED = /^Caches are synced(?: for (.*)|$)/;
export const CACHE_NAME_FIELDS = ['controller', 'logger'] as const;
/** From 1.36 a wait has no name, and its end is logged twice: for the informer, and for the informer's handler. */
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
