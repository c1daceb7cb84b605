/** A sign that a line was not written by the klog call before it. */
export interface ForeignSign {
  readonly pattern: RegExp;
  /** Another logger or a Trace may quote a header; behind any other sign, a header starts a record. */
  readonly kind: 'logger' | 'go-panic' | 'trace-fragment' | 'tool' | 'shell-trace' | 'progress';
}

const SIGNS: readonly ForeignSign[] = [
  // A whole JSON object: zap, etcd's client, access logs.
  { kind: 'logger', pattern: /^ ?\{"[^]*\}\s?$/ },
  // logfmt, as from logrus, slog and go-kit; logrus on a terminal.
  { kind: 'logger', pattern: /^(?:time|ts|t|level)=["\w]|^(?:INFO|WARN|ERRO|FATA|DEBU|PANI|TRAC)(?:.\[0m)?\[\d/ },
  // Go's log and nginx's error log, with or without a logger's prefix.
  { kind: 'logger', pattern: /^(?:[^\s]{1,30} )?\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d(?:\.\d{1,9})? / },
  // zap's console form, with either kind of time.
  { kind: 'logger', pattern: /^(?:\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[-+][\d:]{4,5})|\d\.\d{1,20}e\+09)(?:\t| {8})/ },
  // etcd's capnslog, and the many loggers that write a time and a level.
  {
    kind: 'logger',
    pattern: /^\[?\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.,\d]{0,10}\]? ?(?:[A-Z] \| |\[?(?:debug|info|warn|error|fatal))/i,
  },
  // An access log in the common format.
  { kind: 'logger', pattern: /^[\da-f.:]{3,45} - [^\s]{1,100} \[\d\d\/[A-Z][a-z]{2}\/\d{4}:/ },
  { kind: 'go-panic', pattern: /^(?:panic: |fatal error: |SIG[A-Z]{3,4}: |runtime: goroutine stack exceeds )/ },
  { kind: 'trace-fragment', pattern: /^Trace\[\d{1,20}\]: / },
  // Section titles: tail and minikube, cluster-info dump, journalctl, go test.
  {
    kind: 'tool',
    pattern: /^(?:\* )?==> .* <==\s?$|^={4} (?:START|END) logs |^-- .* --\s?$|^\*\* \/?std(?:err|out) \*\*/,
  },
  { kind: 'tool', pattern: /^(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|FAIL|SKIP): )/ },
  // `set -x`, and a shell's prompt.
  { kind: 'shell-trace', pattern: /^\+{1,9} [^\s"]/ },
  { kind: 'tool', pattern: /^\$ [^\s]|^[\w.-]{1,40}@[\w.-]{1,64}:[^\s]{0,200}[$#] |^PS [A-Z]:\\/ },
  // CI markers and code fences.
  {
    kind: 'tool',
    pattern: /^(?:##\[[a-z]{1,20}\]|::(?:group|endgroup|error|warning)\b|section_(?:start|end):\d|```|~~~\w{0,20}$)/,
  },
  // The preamble of a log file, and pflag's warning.
  { kind: 'tool', pattern: /^(?:Log file created at|Running on machine|Log line format): |^Binary: Built with / },
  { kind: 'tool', pattern: /^Flag --[\w-]{1,100} has been deprecated/ },
  // kubeadm's phases. Programs that run kubeadm quote these inside long messages.
  {
    kind: 'progress',
    pattern:
      /^\[(?:init|preflight|certs|certificates|kubeconfig|kubelet|control-?plane|etcd|wait-control-plane|apiclient|api-check|upload|mark-?|bootstrap|addons|discovery|download-certs|check-etcd|reset|upgrade|config|patches|dry-?run)[\w/-]{0,30}\] /,
  },
];

export function findForeignSign(content: string): ForeignSign | null {
  return SIGNS.find(({ pattern }) => pattern.test(content)) ?? null;
}
