import type { TextEntry } from '../model/entry.js';
import { BARE_LEVEL, LOGGER_LINES } from './loggers.js';

/** A sign that also occurs in a command's output, which a klog message may quote. */
export const WEAK = 1;
/** A sign of another logger or of the Go runtime. */
export const STRONG = 2;
/** A sign of what tools and people put around a log, such as a shell prompt. No program's output has it. */
export const OUTSIDE = 3;
export type Strength = typeof WEAK | typeof STRONG | typeof OUTSIDE;

/** What it means when a line shows a sign that it is not part of the klog record before it. */
export interface ForeignSign {
  readonly strength: Strength;
  /**
   * Whether a header later in the line is only quoted. If not, the text before it is a prefix, and the header starts a
   * record.
   */
  readonly quotesHeaders: boolean;
  readonly format: TextEntry['format'];
}

const LOGGER: ForeignSign = { strength: STRONG, quotesHeaders: true, format: 'unknown' };
const MAYBE_LOGGER: ForeignSign = { strength: WEAK, quotesHeaders: true, format: 'unknown' };
const FRAME: ForeignSign = { strength: OUTSIDE, quotesHeaders: false, format: 'unknown' };
const OUTPUT: ForeignSign = { strength: WEAK, quotesHeaders: false, format: 'unknown' };
const PANIC: ForeignSign = { strength: STRONG, quotesHeaders: false, format: 'go-panic' };
const TRACE: ForeignSign = { strength: STRONG, quotesHeaders: true, format: 'trace-fragment' };

export const PANIC_LINE = /^(?:panic: |fatal error: |SIG[A-Z]{2,6}\d?: |runtime: goroutine stack exceeds )/;
export const TRACE_LINE = /^Trace\[\d{1,20}\]: /;
/** From `tail`, minikube and `kubectl cluster-info dump`, between the logs that they join. */
export const SECTION_TITLE = /^(?:\* )?==> .* <==\s{0,2}$|^={4} (?:START|END) logs /;

type SignTable = readonly (readonly [ForeignSign, RegExp])[];

/** In each table, the first row that fits wins. */
const STRONG_SIGNS: SignTable = [
  ...LOGGER_LINES.map(([, pattern]) => [LOGGER, pattern] as const),
  // An access log: an address, and a few words further on the date of the common format.
  [LOGGER, /^[\da-f.:]{3,45},? (?:\S{1,100} ){1,8}\[\d\d\/[A-Z][a-z]{2}\/\d{4}:/],
  [PANIC, PANIC_LINE],
  [TRACE, TRACE_LINE],
  [FRAME, SECTION_TITLE],
  // The titles of journalctl, minikube's output streams and go test.
  [FRAME, /^-- .* --\s?$|^\*\* \/?std(?:err|out) \*\*/],
  [FRAME, /^(?:=== (?:RUN|PAUSE|CONT|NAME) |--- (?:PASS|FAIL|SKIP): )/],
  // How k9s ends a container's log.
  [FRAME, /^[Ss]tream closed:? (?:EOF )?for \S{1,400} \(/],
  // Prompts: `$ `, `user@host:dir$`, `[user@host dir]#`, `user@host dir %`, `host:dir #`, Windows, a container's, zsh's
  // themes.
  [
    FRAME,
    /^\$ \S|^(?:\(\S{1,40}\) )?\[?[\w.-]{1,40}@[\w.-]{1,64}[: ]\S{0,200} ?[$#%](?: |$)|^[\w.-]{1,64}:[~/]\S{0,200} #(?: |$)|^(?:PS )?[A-Z]:\\[^>]{0,200}>|^(?:(?:ba)?sh-[\d.]{3,6}|[~/]\S{0,200} )[$#] |^[❯➜] /,
  ],
  // CI markers and code fences.
  [FRAME, /^(?:##\[[a-z]{1,20}\]|::(?:group|endgroup|error|warning)\b|section_(?:start|end):\d|```|~~~\w{0,20}$)/],
  // The preamble of a log file.
  [FRAME, /^(?:Log file created at|Running on machine|Log line format): |^Binary: Built with /],
];

const WEAK_SIGNS: SignTable = [
  // A JSON object with neither a time nor a level may be a response's body.
  [MAYBE_LOGGER, /^\{"[^]*\}\s?$/],
  // Ginkgo's steps, nodes and the rule between its specs.
  [
    MAYBE_LOGGER,
    /^(?:STEP: |\[(?:It|(?:Just|Synchronized|Report)?(?:Before|After)(?:Each|All|Suite)|DeferCleanup[^\]]{0,9}|sig-[a-z-]{2,30}|FAILED|SKIPPED|PANICKED)\]|-{30}$)/,
  ],
  [OUTPUT, BARE_LEVEL],
  // Ginkgo's marks around a section or a node.
  [OUTPUT, /^(?:<<|> Enter|< Exit) [A-Z[]|^[A-Z].{0,99} >>\s?$/],
  // How people shorten a log: `<snip>`, `[40 lines omitted]`, `... (and so on) ...`.
  [
    OUTPUT,
    /^(?:--|[.…<[(])\W{0,9}[\w ]{0,60}(?:snip|omit|truncat|skip|redact)[\w ]{0,60}\W{1,9}$|^\W?(?:\.\.|…).{1,200}(?:\.\.|…)\W{0,3}$/i,
  ],
  // A date and a clock, in any common order.
  [
    OUTPUT,
    /^\[?(?:[A-Z][a-z]{2},? )?(?:\d{1,4}[-/. ](?:\d\d?|[A-Z][a-z]{2})[-/. ]\d{1,4}|[A-Z][a-z]{2} [ \d]?\d(?:,? \d{4})?)[ T:]\d\d?:\d\d:\d\d/,
  ],
  // `set -x`, and a shell's complaints.
  [
    OUTPUT,
    /^\+{1,9} [^\s"]|^\S{1,200}: line \d+: |^\S{1,200}\.sh: \d+: |^-?(?:(?:\/usr)?\/bin\/)?(?:ba|z|da)?sh: |^\^C/,
  ],
  // What commands print as they fail: cobra, kubectl, kubeadm, make; and pflag's warning.
  [
    OUTPUT,
    /^(?:Error from server|Error response from daemon|Usage:\s?$|error execution phase |The connection to the server |Unable to connect to the server: |make(?:\[\d+\])?: \*\*\* |Flag --[\w-]{1,100} has been deprecated)/,
  ],
  // What Go's flag and pflag print for a wrong argument.
  [
    OUTPUT,
    /^(?:flag (?:provided but not defined|needs an argument)|unknown (?:shorthand )?flag|bad flag syntax|Usage of \S{1,200}):|^invalid .{1,200} for (?:flag -|"?-)/,
  ],
  // kubectl's results: `pod/x created`, `pod "x" deleted`, a table's heading.
  [
    OUTPUT,
    /^[a-z][\w.-]{0,200}(?:\/\S{1,253}| "\S{1,253}") (?:[a-z]{1,20} )?(?:[a-z-]{1,20}ed|condition met)(?: back| out| from \S{1,63} namespace)?(?: \([a-z ]{1,30}\))?\s?$|^No resources found|^[A-Z][A-Z -]{1,30}(?: {2}|\t)[A-Z](?:[A-Z\s()%/-]|cores|bytes){1,400}$/,
  ],
  // kubectl port-forward and proxy.
  [OUTPUT, /^(?:Forwarding from \S{1,60} -> |Handling connection for |Starting to serve on \S{1,60}:)\d{1,5}\s?$/],
  // CoreDNS's zones and version.
  [OUTPUT, /^(?:[a-z]{3,5}:\/\/)?[\w.-]{0,253}\.:\d{1,5}(?: on \S{1,45})?\s?$|^CoreDNS-\d/],
  // go test's verdicts, and what a test logs.
  [OUTPUT, /^(?:PASS|FAIL)\s?$|^(?:ok|FAIL|\?)(?: *\t| {2,})\S|^(?:\S{1,200}_test|testing)\.go:\d+: |^coverage: \d/],
  // Progress for people, from minikube, kind and Ginkgo: an emoji, a check mark or a bullet.
  [OUTPUT, /^(?![©®])[\p{Extended_Pictographic}✓✗•]/u],
  // kubeadm's phases.
  [
    OUTPUT,
    /^\[(?:init|preflight|certs|certificates|kubeconfig|kubelet|control-?plane|etcd|wait-control-plane|apiclient|api-check|upload|mark-?|bootstrap|addons|discovery|download-certs|check-etcd|reset|upgrade|config|patches|dry-?run)[\w/-]{0,30}\] /,
  ],
];

/** The sign that a line shows, if it is at least as strong as `weakest`. */
export function findForeignSign(content: string, weakest: Strength = WEAK): ForeignSign | null {
  const sign = findIn(STRONG_SIGNS, content) ?? (weakest === WEAK ? findIn(WEAK_SIGNS, content) : null);
  return sign !== null && sign.strength >= weakest ? sign : null;
}

function findIn(signs: SignTable, content: string): ForeignSign | null {
  return signs.find((row) => row[1].test(content))?.[0] ?? null;
}
