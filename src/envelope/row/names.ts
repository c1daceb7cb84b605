/**
 * The member names that give each fact, best first. A name with `_` must match exactly, and the others match in any
 * case and with any punctuation. `log_s` comes first because AzureDiagnostics has an empty `Message` beside it.
 */
const NAMES = {
  text: 'log_s message log msg textpayload logmessage line raw content body fullmessage shortmessage logentry rawstring event text',
  time: 'timestamp time realtimetimestamp timeunixnano timegenerated timegeneratedutc ts date observedtimeunixnano messagetime isodate dt',
  pod: 'podname pod pod_s',
  namespace: 'podnamespace namespacename namespace',
  container: 'containername container',
  host: 'podnodename nodename hostname host computer',
  program: 'syslogidentifier systemdunit componentname category service program programname appname ident',
  stream: 'stream iostream logsource logentrysource stream_s',
  partial: 'logtag p',
  logStream: 'logstreamname logstream',
  // These tell writers apart where no pod is named.
  instance: 'instance',
  containerId: 'containerid dockerid',
  path: 'filepath filename file path source',
  // Any other `pid` may be part of what was logged.
  journalPid: '_PID',
  offset: 'logoffset',
  // What GKE makes of a header.
  severity: 'severity',
  pid: 'jsonpayloadpid',
  file: 'sourcelocationfile',
  line: 'sourcelocationline',
};

export type Fact = keyof typeof NAMES;

/** A name that fits a path. Of the fits for one fact, the lowest rank wins. */
export interface Fit {
  readonly fact: Fact;
  /** The fact's place in the table. */
  readonly slot: number;
  readonly name: string;
  readonly rank: number;
  /**
   * Whether this is a text or a time under `kubernetes`. That object is the best source for the writer's names, but a
   * text or time in it is only a pod's label or annotation.
   */
  readonly isPodLabel: boolean;
}

/** These names also match at the end of a longer one, such as `k8s_pod_name`, since no unrelated word ends in them. */
const SUFFIX = /(?:podname|podnamespace|namespacename|containername|nodename)$/;

/** A shorter path ranks better, up to this many parts. */
const MAX_RANKED_PARTS = 99;

/** The names that fit the last part of a dotted path, or its last two joined. */
export function findFits(path: string): Fit[] {
  const parts = path
    .toLowerCase()
    .replace(/[^a-z\d.]/g, '')
    .split('.');
  const endings = [parts.at(-1), parts.slice(-2).join(''), path.slice(path.lastIndexOf('.') + 1)];
  const suffix = SUFFIX.exec(parts.at(-1) ?? '')?.[0];
  const isInKubernetes = parts.includes('kubernetes');
  return Object.entries(NAMES).flatMap(([fact, list], slot) => {
    const names = list.split(' ');
    const name = names.find((candidate) => candidate === suffix || endings.includes(candidate));
    if (name === undefined) return [];
    const isPodLabel = isInKubernetes && (fact === 'text' || fact === 'time');
    const depth = endings.includes(name) ? Math.min(parts.length, MAX_RANKED_PARTS) : MAX_RANKED_PARTS;
    const rank = names.indexOf(name) * 200 + (isPodLabel ? 1e4 : isInKubernetes ? 0 : 100) + depth;
    return { fact: fact as Fact, slot, name, rank, isPodLabel };
  });
}

export function isTextName(path: string): boolean {
  return findFits(path)[0]?.fact === 'text';
}
