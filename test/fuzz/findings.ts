import { checkFindings, hostileWording } from '../findings/wordings.js';

function cpuMs(entry) {
  const before = process.cpuUsage();
  checkFindings([entry]);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Grows one hostile wording, and fails if the findings' time grows faster. */
export function checkWordingGrowth(random) {
  const grown = hostileWording(random);
  if (cpuMs(grown(20_000)) < 30) return;
  const bestMs = (length) => Math.min(cpuMs(grown(length)), cpuMs(grown(length)), cpuMs(grown(length)));
  const [smallMs, largeMs] = [bestMs(20_000), bestMs(80_000)];
  if (largeMs < 10 * smallMs) return;
  const { message, fields } = grown(60);
  throw new Error(`${smallMs} ms, then ${largeMs} ms at four times the size: ${JSON.stringify({ message, fields })}`);
}
