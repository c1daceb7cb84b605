/** The member names that give each fact, in lower case and without punctuation. The earlier name wins. */
const NAMES = {
  text: 'message log msg textpayload logmessage line raw content body fullmessage shortmessage logentry logs rawstring event text',
  time: 'timestamp time realtimetimestamp timeunixnano timegenerated timegeneratedutc ts date observedtimeunixnano',
  pod: 'podname pod pods',
  namespace: 'podnamespace namespacename namespace',
  container: 'containername container',
  host: 'podnodename nodename hostname host computer',
  program: 'syslogidentifier systemdunit componentname category service',
  stream: 'stream iostream logsource logentrysource streams',
  partial: 'logtag p',
  logStream: 'logstreamname logstream',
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
}

/** Longer paths tie. */
const MAX_RANKED_PARTS = 99;

/** The names that fit the last part of a dotted path, or its last two joined. */
export function findFits(path: string): Fit[] {
  const parts = path
    .toLowerCase()
    .replace(/[^a-z\d.]/g, '')
    .split('.');
  // Only the journal's own `_PID` is the writer's: any other `pid` may be part of what was logged.
  const endings = [parts.at(-1), parts.slice(-2).join(''), path.slice(path.lastIndexOf('.') + 1)];
  const pathRank = (parts.includes('kubernetes') ? 0 : 100) + Math.min(parts.length, MAX_RANKED_PARTS);
  return Object.entries(NAMES).flatMap(([fact, list], slot) => {
    const names = list.split(' ');
    const name = names.find((candidate) => endings.includes(candidate));
    return name ? { fact: fact as Fact, slot, name, rank: names.indexOf(name) * 200 + pathRank } : [];
  });
}

export function isTextName(path: string): boolean {
  return findFits(path)[0]?.fact === 'text';
}
