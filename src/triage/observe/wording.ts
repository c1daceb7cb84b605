// What triage knows of the wording of Kubernetes' own components and libraries, with the files that write it. A name,
// an address or a sentence of any other program does not belong here.

/** One pattern for several that each start a word, which spares trying them inside words. */
function anywhere(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`\\b(?:${patterns.map(({ source }) => source).join('|')})`, 'i');
}

/** Any program says so of an error that it has dealt with. A name such as `fallback-api` is not such a word. */
export const HANDLED =
  /(?<![\w./-])(?:deprecated|ignor(?:ed|ing)|fall(?:ing|s)? back|skipping|using (?:the )?default|harmless)(?![\w/-])/i;

/** Healthy clusters log these, some of them without end. */
export const HARMLESS = /* @__PURE__ */ anywhere([
  // Go's net and net/http, when a client has gone away.
  /broken pipe|use of closed network connection|client disconnected|stream closed|handshake error from \S+ (?:EOF|read tcp)/,
  // client-go's tools/cache/reflector.go, before it lists again.
  /watch (?:of \S+ )?ended with|too old resource version|watchlist request ended/,
  // The API's answer to a repeated create, apiserver's namespace lifecycle admission, and endpoints/handlers/fieldmanager.
  /already exists(?<=" already exists)|because it is being terminated|failed to update managedFields/,
  // pkg/controlplane/controller/kubernetesservice, at every start.
  /old endpoints from kubernetes service|previous endpoints on kubernetes service/,
  // pkg/kubelet/network/dns/dns.go.
  /Nameserver limits|Search Line limits/,
  // The kubelet's stats, server/stats and eviction, and cAdvisor, about a container that is new or gone.
  /(?:container|cgroup|filesystem|summary|image|log|network) stats|cadvisor\.Container|data in memory cache|create existing container|process watch event|HasDedicatedImageFs|garbage collection failed once|failed to construct signal/,
  // pkg/kubelet/kuberuntime and cri-client, about a container that is gone.
  /(?:ContainerStatus|RemoveContainer) .{0,80}from runtime service failed|DeleteContainer returned error|find container "\w+": not found|container with ID starting with|no such container/,
  // pkg/kubelet/cm/cpumanager and memorymanager.
  /RemoveStaleState/,
  // pkg/volume/util/operationexecutor, while a volume waits for its node's next status.
  /list of VolumesInUse/,
  // cmd/kube-proxy/app/server.go, and pkg/proxy's cleaning up of other modes.
  /configuration may be incomplete|cleaning up nftables rules|iptables canary/,
  // cmd/kube-controller-manager/app/core.go, and pkg/controller/volume/attachdetach.
  /no cloud provider provided|statusUpdateNeeded/,
]);

/** These follow from another failure, and do not say which. */
export const USUAL_EFFECT = /* @__PURE__ */ anywhere([
  // client-go's tools/leaderelection, component-helpers' lease controller, and the programs that end when they lose.
  /leader ?election lost|failed to renew lease|attempts to update lease/,
  // The kubelet, while it cannot register.
  /nodes? ["'][^\s"']+["'] not found|unmounted volumes=/,
  // apiserver's server/filters/timeout.go and endpoints/handlers/finisher.
  /Handler timeout|post-timeout activity|timeout or abort while handling|request did not complete within|unable to return a response in the time/,
  // apimachinery's util/wait, and client-go's informers and rate limiter.
  /timed out waiting for (?:the condition|cache)|(?:wait for|sync) (?:\S+ )?caches?\b|rate limiter Wait returned/,
  // Go's context, with no word of what was waited for.
  /context deadline exceeded"?$/,
]);

/** Each is logged once as a process starts. The group is the address on which it serves. */
export const STARTING =
  /^(?:Serving securely on (\S+)|Version: v\d|(?:Kubelet version|Version info|Golang settings|Started kubelet|[Ss]tarting(?: Kubernetes Scheduler| manager)?)$|FLAG: --|external host was not specified|[Aa]ttempting to acquire leader lease)/;

export const STOPPING = /^(?:[Ss]hutting down|Stopped listening on|[Rr]eceived (?:signal|SIGTERM))/;

/** An info record is read only if it has one of these words near its start. */
export const FAILURE_WORD =
  /\b(?:fail(?:ed|ure|s)?|err(?:or)?|unable|cannot|can't|could(?:n't| not)|timed out|unschedulable|not found|forbidden|refused)\b/i;
/** Without an error of a known type, it takes one of these to say that something failed. */
export const FAILURE_STATEMENT =
  /\b(?:failed to|unable to|cannot|can't|could(?:n't| not)|timed out|is unschedulable)\b/i;

/** How a command's last line starts. */
export const COMMAND_ERROR = /^error[: ]/;

/** What gRPC, apiserver's responsewriters/status.go and pkg/volume wrap an error in. It says nothing of the error. */
export const WRAPPING =
  /rpc error: code = Unknown desc = |(?<=not an metav1\.Status: )\S{1,60}\{.{0,500}?\}: |^Operation for .{1,2000}? failed\. No retries permitted until .{1,150}? Error: | \(UniqueName: "[^"]*"\)| \(UID: "[^"]*"\) ?/g;

/** etcd's errors, the name of its client, its own packages, and its static pod. */
export const ETCD = {
  error: 'etcdserver: ',
  /** These blame the request, and etcd itself is well. */
  clientError: /request is too large|too many operations|duplicate key|not found|already exists|future revision/,
  loggerOrSource: /^(?:etcd-client|(?:etcdserver|rafthttp|etcdmain|etcdhttp|mvcc|wal)(?:\/|$))/,
  pod: /^kube-system\/etcd-/,
};

/** The paths that an API server answers, and its static pod. */
export const API_CALL = /\bhttps:\/\/[^\s/"]{1,300}\/(?:apis?|version)\b/;
export const API_SERVER_POD = /^kube-system\/kube-apiserver-/;

/** gRPC says this when it cannot connect. The only peer that an API server dials by gRPC over TCP is its store. */
export const GRPC_DIAL = /addrConn\.\w+ failed to (?:connect|create)/;
/** In the name of an API server's log. */
export const API_SERVER_LOG = /kube-apiserver|(?:^|\/)apiserver/;

/** What a Deployment, a DaemonSet, a Job or a StatefulSet adds to its name to name a pod. Generated names have no vowel. */
export const POD_SUFFIX = /(?:-[b-df-hj-np-tv-z\d]{6,10})?-[b-df-hj-np-tv-z\d]{5}$|-\d+$/;
