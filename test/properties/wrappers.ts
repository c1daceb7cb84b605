// Writes lines as each collector does. Every wrapper takes and returns one line without its newline.
const TIME = '2024-04-12T10:00:00.000100000Z';

export const cri = (line, tag = 'F', stream = 'stderr') => `${TIME} ${stream} ${tag} ${line}`;
export const docker = (line, end = '\n') =>
  JSON.stringify({ log: line + end, stream: 'stderr', time: TIME }).replaceAll('<', '\\u003c');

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
  'journald in Docker': (line) => docker(`Apr 12 10:00:00 node-a kubelet[812]: ${line}`),
};

export const linesOf = (log) => log.split('\n').slice(0, -1);
export const wrap = (log, wrapper) =>
  linesOf(log)
    .map((line) => `${wrapper(line)}\n`)
    .join('');
