// Writes lines as each collector does. Every wrapper takes and returns one line without its newline.
const TIME = '2024-04-12T10:00:00.000100000Z';

export const cri = (line, tag = 'F', stream = 'stderr') => `${TIME} ${stream} ${tag} ${line}`;
export const docker = (line, end = '\n') =>
  JSON.stringify({ log: line + end, stream: 'stderr', time: TIME }).replaceAll('<', '\\u003c');

export const row = (line, tag = 'F', pod = 'api-0') =>
  JSON.stringify({ date: 1712916000.0001, _p: tag, log: line, kubernetes: { pod_name: pod } });
export const k0s = (line, component = 'kubelet') =>
  `time="2024-04-12 10:00:00" level=info msg=${JSON.stringify(line)} component=${component} stream=stderr`;
export const awsEvents = (line, logStream = 'api-0') =>
  `EVENTS\t381\t1712916003000\t${logStream}\t${line}\t1712916000000`;

export const WRAPPERS = {
  cri,
  docker,
  'go test': (line) => JSON.stringify({ Time: TIME, Action: 'output', Package: 'shop', Output: `${line}\n` }),
  journald: (line) => `Apr 12 10:00:00 node-a kubelet[812]: ${line}`,
  'journald, precise': (line) => `Apr  2 10:00:00.000100 node-a kubelet[812]: ${line}`,
  syslog: (line) => `2024-04-12T10:00:00.000100+00:00 node-a kubelet[812]: ${line}`,
  kubectl: (line) => `[pod/api-0/server] ${line}`,
  timestamps: (line) => `${TIME} ${line}`,
  'kubectl with timestamps': (line) => `[pod/api-0/server] ${TIME} ${line}`,
  color: (line) => `\x1b[36m${line}\x1b[0m`,
  stern: (line) => `\x1b[32mcart-0\x1b[0m \x1b[36mserver\x1b[0m ${line}`,
  compose: (line) => `api-1  | ${line}`,
  'compose in color': (line) => `\x1b[36mapi-1  | \x1b[0m${line}`,
  'a CI job': (line) => `build\tRun tests\t${TIME} ${line}`,
  indentation: (line) => `    ${line}`,
  'indented journald': (line) => `    Apr 12 10:00:00 node-a kubelet[812]: ${line}`,
  'CRI behind grep': (line) => `0.log:${cri(line)}`,
  'journald, full': (line) => `Fri 2024-04-12 10:00:00 UTC node-a kubelet[812]: ${line}`,
  'journald, unix': (line) => `1712916000.000100 node-a kubelet[812]: ${line}`,
  'journald, JSON': (line) => JSON.stringify({ __REALTIME_TIMESTAMP: '1712916000000100', _PID: '812', MESSAGE: line }),
  'RFC 5424': (line) => `<30>1 ${TIME} node-a kubelet 812 - [a b="\\]"][c]  ${line}`,
  k0s,
  'AWS events': awsEvents,
  'aws logs tail, short': (line) => `2024-04-12T10:00:00 ${line}`,
  'Grafana, older': (line) => `2024-04-12 10:00:00.000\t${line}`,
  'Grafana, newer': (line) => `1712916000000\t2024-04-12T10:00:00.000Z\t${line}`,
  logcli: (line) => `2024-04-12T10:00:00Z {app="a\\"}", pod="api-0"}   ${line}`,
  'a row': row,
  'a row in a row': (line) => JSON.stringify({ logStreamName: 'a', message: row(line) }),
  'CRI in a row': (line) => row(cri(line)),
  Fluentd: (line) => `2024-04-12T10:00:00+00:00\tkube.api\t${row(line)}`,
  'journald in Docker': (line) => docker(`Apr 12 10:00:00 node-a kubelet[812]: ${line}`),
};

export const linesOf = (log) => log.split('\n').slice(0, -1);
export const wrap = (log, wrapper) =>
  linesOf(log)
    .map((line) => `${wrapper(line)}\n`)
    .join('');
