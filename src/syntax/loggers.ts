/** The ways in which other loggers lay out a line. */
export type LoggerShape = 'json' | 'logfmt' | 'levelled';

/**
 * How other loggers' lines start; the first that fits wins. Framing takes each as a sign that a klog message has ended,
 * and `parseForeign` chooses its reader by the shape.
 */
export const LOGGER_LINES: readonly (readonly [LoggerShape, RegExp])[] = [
  // A whole JSON object with a time or a level: zap, etcd's client, access logs.
  ['json', /^ ?\{(?=[^]*\}\s?$)(?:"[^]*?[ ,])?"@?(?:level|severity|ts|time|timestamp)":/i],
  // logrus, slog and go-kit.
  ['logfmt', /^(?:time|ts|t|level)=["\w]/],
  // logrus on a terminal.
  ['levelled', /^(?:INFO|WARN|ERRO|FATA|DEBU|PANI|TRAC)\[\d/],
  // Go's log and nginx's error log, with or without a logger's prefix.
  ['levelled', /^(?:\S{1,30} )?\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d(?:\.\d{1,9})? /],
  // zap's console form, with either kind of time.
  ['levelled', /^(?:\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[-+][\d:]{4,5})|\d\.\d{1,20}e\+09)(?:\t| {8})/],
  // etcd's capnslog, Kubernetes' e2e framework, zap copied from a terminal, and others that write a time and a level.
  [
    'levelled',
    /^(?:\[?(?:\d{4}-\d\d-\d\d[ T]|[a-z]{3} [ \d]?\d )\d\d:\d\d:\d\d[.,\dZ]{0,11}(?:[-+][\d:]{4,5})?[\]:]?|\d\.\d{1,20}e\+09) {0,8}(?:[A-Z] \| |\[?(?:debug|info|warn|error|fatal|fail|d?panic|level\(-\d)\w{0,3}\b(?![-.]))/i,
  ],
];

/** A level with no time, as from CoreDNS, and kubeadm's `[WARNING Swap]:`. Commands print these too. */
export const BARE_LEVEL =
  /^\[(?:trace|debug|info|notice|warn|warning|error|critical|fatal)(?: \w{0,40}| [\w-]{1,200})?\]|^(?:debug|info|warning|error|fatal): /i;
