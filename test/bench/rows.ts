// What a log in a collector's JSON rows costs, beside what no reader of those rows could avoid.
import { inCri } from './workloads.js';

export const ROWS = 'Cost: in JSON rows / (`JSON.parse` of the rows + bare)';

/** The log as Fluent Bit's `json_lines` format writes it with the Kubernetes filter on. */
function inRows(bytes) {
  const kubernetes = { pod_name: 'api-0', namespace_name: 'kube-system', host: 'node-a', container_name: 'server' };
  const toRow = (line) => {
    const time = line.slice(0, line.indexOf(' '));
    const log = line.slice(`${time} stderr F `.length);
    return `${JSON.stringify({ date: Date.parse(time) / 1000, time, stream: 'stderr', _p: 'F', log, kubernetes })}\n`;
  };
  return Buffer.from(inCri(bytes).toString().trimEnd().split('\n').map(toRow).join(''));
}

/** `null` for a log that has lost its newlines, and so has no lines to make rows of. */
export function rowsAndFloor(bytes, parse) {
  if (inCri(bytes).length === bytes.length) return null;
  const rows = inRows(bytes);
  const floor = () => {
    for (const line of rows.toString().trimEnd().split('\n')) JSON.parse(line);
    parse(bytes);
  };
  return [() => parse(rows), floor];
}
