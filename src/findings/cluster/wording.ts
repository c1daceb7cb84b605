// Every phrase that the findings depend on. Records are recognised by their text and not by their severity, because the
// JSON format does not mark warnings or fatal records. Each pattern is anchored, or starts only at the edge of a word,
// so that it takes linear time.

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
  /**
   * Up to 1.30, the panic's value follows a colon and its stack is on the next lines. Later versions put both in
   * fields.
   */
  observed: 'Observed a panic',
  panicField: 'panic',
  stackField: 'stacktrace',
  /** Matches what `%#v` prints, by the end of a string, a struct or a pointer, or by the start of a number. */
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
  /** Some commands give their reason for exiting in a warning, which may start with a symbol. */
  exiting: /^(?:\S{1,3} {1,9})?exiting (?:due to|because|with error)\b/i,
  leaseLost: /^[Ll]eaderelection lost(?:\/stopped)?$/,
  /** How the scheduler and the controller manager end on SIGTERM. */
  orderly: 'finished without leader elect',
  /** Cobra, the command-line library, prints this without a klog header when a command fails. */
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
 * The first group is the lease, if the line names it. `Failed to update lock optimistically` is left out, because
 * client-go tries again at once and logs that failure too.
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
  /**
   * The kubelet logs the same message about its node's lease, which is not an election. Its record lacks the field
   * above.
   */
  ambiguous: 'Failed to update lease',
  url: /\/namespaces\/([\w.-]+)\/(?:leases|configmaps|endpoints)\/([\w.-]+)/,
  /** How a renewal ends when the process shuts down. */
  shutdown: 'context canceled',
};

export const WATCH = {
  /**
   * This stands between the reflector's name and the type. From 1.23 a warning about the same failure comes first, and
   * is not matched because it is in lower case.
   */
  printf: /: Failed to (?:list|watch) /y,
  printfStart: ': Failed to ',
  /** From 1.33 the record is structured, and has this message. */
  message: 'Failed to watch',
  typeField: 'type',
};

export const THROTTLE = {
  /**
   * Matches the wording up to 1.20, the wording up to 1.32, and that of a retry. The duration is in one of the two
   * groups.
   */
  printf: /^(?:Throttling request took ([^\s,]+), |Waited for ([^\s,]+)(?: due to client-side throttling|, retries: ))/,
  printfUrl: /request: [A-Z]+:(\S+)/,
  /** From 1.33 the record is structured, and has this message. */
  message: 'Waited before sending request',
  delayField: 'delay',
  urlField: 'URL',
};

/** The printf wordings of the kubelet up to 1.20, and of the scheduler up to 1.18. */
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
  /** The groups are the action, what it acted on and the kubelet's reason. Of a list of errors, the first is read. */
  syncError: /^\[?failed to "(\w+)" for "([^"]*)"(?: with ([A-Z]\w*)(?::|$))?/,
  /** An action whose name ends like this acts on a container. The others act on the pod or its sandbox. */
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
