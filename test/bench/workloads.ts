// Seeded log text of each kind, built from the project's own captures and from templates.
import { createRandom } from '../random.js';
import { fixture } from '../read-fixtures.js';

const capture = (name) => fixture(`captures/${name}.log`);
const pad = (value, digits) => String(value).padStart(digits, '0');

function createWriter() {
  const { below, pick } = createRandom(1);
  let micros = 0;
  const clock = () => {
    micros += below(200_000);
    return `${new Date(micros / 1000).toISOString().slice(11, 19)}.${pad(micros % 1e6, 6)}`;
  };
  const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join('');
  return {
    below,
    pick,
    clock,
    hex,
    pod: () => `${pick(['shop', 'kube-system', 'monitoring'])}/${pick(['cart', 'dns', 'web'])}-${hex(5)}`,
  };
}

const WRITERS = {
  /** Real output of two versions, with fresh trace ids. */
  apiserver({ below }) {
    const log = capture('kube-apiserver-1.34-v2') + capture('kube-apiserver-1.21-v0');
    return () => {
      const shift = below(1e6);
      return log.replace(/(?<=Trace\[)\d+/g, (id) => String(Number(id) + shift));
    };
  },
  structured({ below, pick, clock, hex, pod }) {
    const bodies = [
      () =>
        `prober.go:107] "Probe failed" probeType="Readiness" pod="${pod()}" podUID="${hex(32)}" containerName="app"`,
      () => `kubelet.go:2453] "SyncLoop event" pod="${pod()}" event={"ID":"${hex(32)}","Type":"ContainerDied"}`,
      () =>
        `pod_workers.go:1301] "Error syncing pod" err="failed to \\"StartContainer\\" after ${below(300)}s" pod="${pod()}"`,
      () =>
        `container.go:808] "Killing container" pod="${pod()}" gracePeriod=${below(60)} force=${pick([true, false])}`,
    ];
    return () => `${pick('IIIE')}1225 ${clock()}    2417 ${pick(bodies)()}\n`;
  },
  plain({ below, pick, clock, pod }) {
    const bodies = [
      () => `leaderelection.go:260] successfully acquired lease ${pod()}`,
      () => `reflector.go:458] watch ended with ${below(500)} items received`,
      () => `main.go:227] handling current node`,
      () => `proxier.go:853] syncing rules took ${below(300)}ms`,
    ];
    return () => `${pick('IIIIWE')}1225 ${clock()}       1 ${pick(bodies)()}\n`;
  },
  collapsed(random) {
    const next = WRITERS.apiserver(random);
    return () => next().replace(/\s+/g, ' ');
  },
};

export const KINDS = Object.keys(WRITERS);

/** UTF-8 bytes, at least `length` of them. */
export function makeWorkload(kind, length) {
  const next = WRITERS[kind](createWriter());
  const parts = [];
  for (let total = 0; total < length; total += parts.at(-1).length) parts.push(next());
  return Buffer.from(parts.join(''));
}

/** Behind CRI's prefix, whose time follows the headers. */
export function inCri(bytes) {
  let time = '';
  const wrapLine = (line) => {
    const [, month, day, clock] = /^[IWEF](\d\d)(\d\d) (\S+)/.exec(line) ?? [];
    if (clock) time = `2026-${month}-${day}T${clock}000Z`;
    return `${time} stderr F ${line}`;
  };
  return Buffer.from(bytes.toString().replace(/^.*\n/gm, wrapLine));
}

/** Behind kubectl's prefix. Each pod gets a stretch of the records, and the pods take turns line by line. */
export function inPods(bytes, podCount) {
  const records = bytes.toString().split(/^(?=[IWEF]\d{4} )/m);
  const share = Math.ceil(records.length / podCount);
  const lines = Array.from({ length: podCount }, (_, pod) => {
    const own = records.slice(pod * share, (pod + 1) * share).join('');
    return own.split(/(?<=\n)/).map((line, turn) => ({ turn, text: `[pod/api-${pad(pod, 3)}/server] ${line}` }));
  });
  const inTurns = lines.flat().sort((a, b) => a.turn - b.turn);
  return Buffer.from(inTurns.map(({ text }) => text).join(''));
}

/** With Japanese text in most lines. */
export function withNonAscii(bytes) {
  return Buffer.from(bytes.toString().replace(/(?<=\] "?)(?=[a-zA-SU-Z])/g, '日本 '));
}
