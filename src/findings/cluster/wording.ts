// Every phrase that the findings depend on. They are found by their text alone: JSON has no warnings and no fatals.
// A pattern is anchored, or starts only at a word's edge, so that none takes more than linear time.

/** The field that holds a structured record's error. */
export const ERROR_FIELD = 'err';
/** From 1.31, an error that nobody handles is the `err` of this message. */
export const UNHANDLED_ERROR = 'Unhandled Error';

export const CRASH = {
  /** What comes before the reason in the Go runtime's first line. A signal's name is part of the reason. */
  panicPrefix: /^(?:panic|fatal error): /,
  /** The runtime says this before the `fatal error: ` of a stack overflow. */
  preface: 'runtime: ',
  thrownAgain: / \[recovered(?:, repanicked)?\]$/,
  /** To 1.30 the value follows a colon, and the stack the first line. Later they are fields. */
  observed: 'Observed a panic',
  panicField: 'panic',
  stackField: 'stacktrace',
  /** How `%#v` ends a string, a struct or a pointer, or starts a number. */
  goValue: /["})]$|^-?\d/,
  /** The program exits right after each of these errors, which has the reason in its error field. */
  lastErrors: [
    // component-base/cli/run.go and cmd/kubelet/app/server.go.
    'command failed',
    'Failed to run kubelet',
    // pkg/kubelet/kubelet.go.
    'Failed to initialize internal modules',
    'Failed to start cAdvisor',
    'Failed to start ContainerManager',
    // cmd/kube-controller-manager/app/controllermanager.go.
    'Error building controller context',
    'Error starting controllers',
    // The main.go that kubebuilder writes for every program on controller-runtime.
    'unable to start manager',
    'unable to create controller',
    'unable to create webhook',
    'problem running manager',
  ],
  /** A command may say why it ends in a mere warning, perhaps behind a symbol. */
  exiting: /^(?:\S{1,3} {1,9})?exiting (?:due to|because|with error)\b/i,
  leaseLost: /^[Ll]eaderelection lost(?:\/stopped)?$/,
  /** How the scheduler and the controller manager end on SIGTERM. */
  orderly: 'finished without leader elect',
  /** Cobra's last line, which has no header. */
  bareError: 'Error: ',
};

export const FAILURE = {
  /** A caller that went away, a write conflict that is retried, and a watch that must list again. */
  routine: /context canceled|operation was canceled|the object has been modified|required revision has been compacted/,
  /** How a message starts that says that something failed. */
  opening: /^(?:\[[\w-]{1,30}\] )?(?:failed|unable|cannot|can't|could not|couldn't|error)\b/i,
  /** What suffered, by its kind. The kubelet names the pod of a volume without its namespace. */
  affected: [
    ['webhook', /calling (?:admission )?webhook "([^\s"]{1,300})"/],
    ['workload', /[Ss]ync(?:ing \w{1,30})? "([\w.-]{1,63}\/[\w.-]{1,253})" failed/],
    ['pod', /\) pod "([\w.-]{1,253})" \(UID: /],
  ] as const,
  reconcilerFields: ['controllerKind', 'namespace', 'name'],
};

export const NODE = {
  /** From the node lifecycle controller, and from the kubelet's nodestatus/setters.go. Old versions name the node. */
  notReady:
    /^[Nn]ode (?:(?<name>[\w.-]{1,253}) )?(?<cause>hasn't been updated|is unresponsive|is NotReady|became not ready)/,
  field: 'node',
  /** From the kubelet's eviction manager, which names the resource in a field or at the message's end. */
  evicting: /^[Ee]viction manager: (?=must evict pod)/,
  resourceField: 'resourceName',
};

export const STACK = {
  goroutine: /^goroutine (\d+) (?:\[|gp=)/,
  /** A function's name, then its arguments. */
  frame: /^(panic|[^\s.]*\.\S*)\([^()]*\)$/,
  panicFrame: 'panic',
  /** The runtime, the loggers and the crash handlers, of which the last two may be vendored. */
  notOrigin: /^(?:runtime[./]|internal\/)|(?:^|\/)(?:[kg]log[./]|pkg\/util\/runtime\.)/,
};

/**
 * The first group is the lease, if the line names it. The fast path's `Failed to update lock optimistically` is left
 * out.
 */
export const LEASE_LINES = [
  ['attempt', /^attempting to acquire leader lease(?: +([^\s/]+\/\S+))?\.\.\./],
  ['acquired', /^successfully acquired lease (\S+)/],
  ['lost', /^failed to renew lease ([^\s:]+)/],
  ['error', /^error retrieving resource lock ([^\s:]+): /],
  ['error', /^Failed to update lock(?:: |$)/],
  ['error', /^error initially creating leader election record: /],
  ['attempt', /^Attempting to acquire leader lease\.\.\.$/],
  ['acquired', /^Successfully acquired lease$/],
  ['lost', /^Failed to renew lease$/],
  ['error', /^Error (?:retrieving|initially creating) lease lock$/],
  ['error', /^Failed to update lease$/],
] as const;

export const LEASE = {
  field: 'lock',
  /** The kubelet says this of its node's lease too, but without the field. */
  ambiguous: 'Failed to update lease',
  url: /\/namespaces\/([\w.-]+)\/(?:leases|configmaps|endpoints)\/([\w.-]+)/,
  /** How a renewal ends when the process shuts down. */
  shutdown: 'context canceled',
};

export const WATCH = {
  /** After the reflector's name, and before the type. The warning that comes first from 1.23 is in lower case. */
  printf: /: Failed to (?:list|watch) /y,
  printfStart: ': Failed to ',
  /** From 1.33. */
  message: 'Failed to watch',
  typeField: 'type',
};

export const THROTTLE = {
  /** To 1.20, then to 1.32, and a retry. The duration is in one of the two groups. */
  printf: /^(?:Throttling request took ([^\s,]+), |Waited for ([^\s,]+)(?: due to client-side throttling|, retries: ))/,
  printfUrl: /request: [A-Z]+:(\S+)/,
  /** From 1.33. */
  message: 'Waited before sending request',
  delayField: 'delay',
  urlField: 'URL',
};

/** The kubelet to 1.20 and the scheduler to 1.18. */
export const POD_PRINTF = {
  sync: /^Error syncing pod \S+ \("(?<name>[^\s_"]+)_(?<namespace>[^\s("]+)\([^\s)]*\)"\), skipping: /,
  probe:
    /^(?:Readiness|Liveness|Startup) probe for "(?<name>[^\s_"]+)_(?<namespace>[^\s("]+)\([^\s)]*\):(?<container>[^\s"]*)" (?:failed \(|errored:)/,
  scheduling: /^(?:Unable to schedule|Error scheduling) (?<namespace>[^\s/]+)\/(?<name>[^\s:]+): /,
};

export const POD = {
  field: 'pod',
  syncFailed: 'Error syncing pod, skipping',
  probeFailed: 'Probe failed',
  probeErrored: 'Probe errored',
  scheduling: /^(?:Unable to schedule pod; .*; waiting|Error scheduling pod; retrying)$/,
  containerField: 'containerName',
  probeTypeField: 'probeType',
  outputField: 'output',
  /** The action, what it acted on and the kubelet's reason, of the first error in a list. */
  syncError: /^\[?failed to "(\w+)" for "([^"]*)"(?: with ([A-Z]\w*)(?::|$))?/,
  /** Other actions name the pod or its sandbox. */
  containerActionEnd: 'Container',
  mountError: 'unmounted volumes=',
  /** The kubelet's `name_namespace(uid)`. A static pod's uid has no dashes. */
  mention: /(?<![A-Za-z\d.-])([A-Za-z\d.-]+)_([a-z\d-]+)\([\da-f-]{32,36}\)/g,
};

export const EVENT = {
  printfObject: /^Event\(\w+\.ObjectReference\{Kind:"([^"]*)", Namespace:"([^"]*)", Name:"([^"]*)"/,
  printfTypeAndReason: /\}\): type: '([^'\n]*)' reason: '([^'\n]*)' ?/,
  message: 'Event occurred',
  objectField: 'object',
  kindField: 'kind',
  typeField: 'type',
  reasonField: 'reason',
  messageField: 'message',
  /** What `events.k8s.io` calls the message. */
  noteField: 'note',
};

/** The kind of object that a field names, by its key in lower case. */
export const KIND_BY_FIELD: Readonly<Record<string, string>> = {
  pod: 'Pod',
  pods: 'Pod',
  node: 'Node',
  service: 'Service',
  deployment: 'Deployment',
  replicaset: 'ReplicaSet',
  statefulset: 'StatefulSet',
  daemonset: 'DaemonSet',
  job: 'Job',
  cronjob: 'CronJob',
  secret: 'Secret',
  configmap: 'ConfigMap',
  ingress: 'Ingress',
  lease: 'Lease',
  pvc: 'PersistentVolumeClaim',
  pv: 'PersistentVolume',
};
