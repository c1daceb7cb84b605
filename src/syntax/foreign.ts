import type { TextEntry } from '../model/entry.js';

/** What follows from a sign that a line was not written by the klog call before it. */
export interface ForeignSign {
  /** A weak sign counts only after a finished one-line message, since messages that quote a command hold it too. */
  readonly isStrong: boolean;
  /** Whether a header further along the line is text. Behind any other sign, it starts a record. */
  readonly quotesHeaders: boolean;
  readonly format: TextEntry['format'];
}

const LOGGER: ForeignSign = { isStrong: true, quotesHeaders: true, format: 'unknown' };
const MAYBE_LOGGER: ForeignSign = { isStrong: false, quotesHeaders: true, format: 'unknown' };
/** What tools and people put around a log. */
const FRAME: ForeignSign = { isStrong: true, quotesHeaders: false, format: 'unknown' };
const OUTPUT: ForeignSign = { isStrong: false, quotesHeaders: false, format: 'unknown' };
const PANIC: ForeignSign = { isStrong: true, quotesHeaders: false, format: 'go-panic' };
const TRACE: ForeignSign = { isStrong: true, quotesHeaders: true, format: 'trace-fragment' };

/** The first that fits wins. */
const SIGNS: readonly (readonly [ForeignSign, RegExp])[] = [
  // A whole JSON object with a time or a level: zap, etcd's client, access logs. Any other may be a response's body.
  [LOGGER, /^ ?\{(?=[^]*\}\s?$)(?:"[^]*?[ ,])?"@?(?:level|severity|ts|time|timestamp)":/i],
  [MAYBE_LOGGER, /^\{"[^]*\}\s?$/],
  // logfmt, as from logrus, slog and go-kit; logrus on a terminal.
  [LOGGER, /^(?:time|ts|t|level)=["\w]|^(?:INFO|WARN|ERRO|FATA|DEBU|PANI|TRAC)(?:.\[0m)?\[\d/],
  // Go's log and nginx's error log, with or without a logger's prefix.
  [LOGGER, /^(?:\S{1,30} )?\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d(?:\.\d{1,9})? /],
  // zap's console form, with either kind of time.
  [LOGGER, /^(?:\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[-+][\d:]{4,5})|\d\.\d{1,20}e\+09)(?:\t| {8})/],
  // etcd's capnslog, Kubernetes' e2e framework, and the many loggers that write a time and a level.
  [
    LOGGER,
    /^\[?(?:\d{4}-\d\d-\d\d[ T]|[a-z]{3} [ \d]?\d )\d\d:\d\d:\d\d[.,\dZ]{0,11}[\]:]? {0,2}(?:[A-Z] \| |\[?(?:debug|info|warn|error|fatal|fail)\w{0,3}\b(?![-.]))/i,
  ],
  // An access log in the common format.
  [LOGGER, /^[\da-f.:]{3,45} - \S{1,100} \[\d\d\/[A-Z][a-z]{2}\/\d{4}:/],
  [PANIC, /^(?:panic: |fatal error: |SIG[A-Z]{3,4}: |runtime: goroutine stack exceeds )/],
  [TRACE, /^Trace\[\d{1,20}\]: /],
  // Section titles: tail and minikube, cluster-info dump, journalctl, go test.
  [FRAME, /^(?:\* )?==> .* <==\s?$|^={4} (?:START|END) logs |^-- .* --\s?$|^\*\* \/?std(?:err|out) \*\*/],
  [FRAME, /^(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|FAIL|SKIP): )/],
  // Prompts: `$ `, `user@host:dir$`, `[user@host dir]#`, `user@host dir %`, `host:dir #`, PowerShell.
  [
    FRAME,
    /^\$ \S|^(?:\(\S{1,40}\) )?\[?[\w.-]{1,40}@[\w.-]{1,64}[: ]\S{0,200} ?[$#%](?: |$)|^[\w.-]{1,64}:[~/]\S{0,200} #(?: |$)|^PS [A-Z]:\\/,
  ],
  // CI markers and code fences.
  [FRAME, /^(?:##\[[a-z]{1,20}\]|::(?:group|endgroup|error|warning)\b|section_(?:start|end):\d|```|~~~\w{0,20}$)/],
  // The preamble of a log file.
  [FRAME, /^(?:Log file created at|Running on machine|Log line format): |^Binary: Built with /],
  // Ginkgo's steps, nodes and the rule between its specs.
  [
    MAYBE_LOGGER,
    /^(?:STEP: |\[(?:It|(?:Just|Synchronized|Report)?(?:Before|After)(?:Each|All|Suite)|DeferCleanup[^\]]{0,9}|FAILED|SKIPPED|PANICKED)\]|-{30}$)/,
  ],
  // A level alone, as from CoreDNS, and kubeadm's `[WARNING Swap]:`.
  [OUTPUT, /^\[(?:INFO|WARN|WARNING|ERROR|DEBUG|FATAL)(?: [^\]]{1,200})?\]/],
  // A date and a clock, in any common order.
  [
    OUTPUT,
    /^\[?(?:[A-Z][a-z]{2},? )?(?:\d{1,4}[-/. ](?:\d\d?|[A-Z][a-z]{2})[-/. ]\d{1,4}|[A-Z][a-z]{2} [ \d]?\d(?:,? \d{4})?)[ T:]\d\d?:\d\d:\d\d/,
  ],
  // `set -x`, and a shell's complaints.
  [OUTPUT, /^\+{1,9} [^\s"]|^\S{1,200}: line \d+: |^-?(?:\/bin\/)?(?:ba|z|da)?sh: /],
  // What commands print as they fail: cobra, kubectl, kubeadm, make; and pflag's warning.
  [
    OUTPUT,
    /^(?:[Ee]rror: |Error from server|error execution phase |The connection to the server |Unable to connect to the server: |make(?:\[\d+\])?: \*\*\* |Flag --[\w-]{1,100} has been deprecated)/,
  ],
  // kubectl's results: `pod/x created`, `pod "x" deleted`, a table's heading.
  [
    OUTPUT,
    /^[a-z][\w.-]{0,200}(?:\/\S{1,253}| "\S{1,253}") (?:[a-z-]{1,20}ed|condition met)(?: \(.{0,20}dry run\))?\s?$|^No resources found|^[A-Z][A-Z -]{1,30}(?: {2}|\t)[A-Z][A-Z\s()%/-]{1,400}$/,
  ],
  // go test's verdicts, and what a test logs.
  [OUTPUT, /^(?:PASS|FAIL)\s?$|^(?:ok|FAIL|\?)(?: *\t| {2,})\S|^\S{1,200}_test\.go:\d+: /],
  // Progress for people, from minikube, kind and Ginkgo: an emoji, a check mark or a bullet.
  [OUTPUT, /^(?![©®])[\p{Extended_Pictographic}✓✗•]/u],
  // kubeadm's phases.
  [
    OUTPUT,
    /^\[(?:init|preflight|certs|certificates|kubeconfig|kubelet|control-?plane|etcd|wait-control-plane|apiclient|api-check|upload|mark-?|bootstrap|addons|discovery|download-certs|check-etcd|reset|upgrade|config|patches|dry-?run)[\w/-]{0,30}\] /,
  ],
];

export function findForeignSign(content: string): ForeignSign | null {
  return SIGNS.find(([, pattern]) => pattern.test(content))?.[0] ?? null;
}
