// Measures the built package. Each workload runs in a process of its own, so that none shapes how another is compiled.
//   npm run bench -- [apiserver] [structured] [plain] [collapsed] [scale]
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import {
  combine,
  createParser,
  parseKlog,
  parseKlogStream,
  patterns,
  run,
  runAsync,
  summary,
  toIsoString,
} from 'klog-parser';
import { stalls } from 'klog-parser/apiserver';
import logfmt from 'logfmt';
import { fullRegex, headerRegex } from './baselines.js';
import { inCri, KINDS, makeWorkload, withNonAscii } from './workloads.js';

const OPTIONS = { year: 2026 };
const WORKLOAD_BYTES = 16e6;
const CHUNK_BYTES = 1 << 16;
const ROUNDS = 9;

function* chunksOf(bytes, repeats = 1) {
  for (let round = 0; round < repeats; round++)
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

function push(bytes) {
  const parser = createParser(OPTIONS);
  let count = 0;
  for (const chunk of chunksOf(bytes)) count += parser.push(chunk).length;
  return count + parser.end().length;
}

async function stream(bytes) {
  let errors = 0;
  for await (const entry of parseKlogStream(chunksOf(bytes), OPTIONS)) if (entry.severity === 'error') errors++;
  return errors;
}

/** CPU time, which counts the garbage collector's threads and ignores other processes. */
async function cpuMs(work) {
  gc();
  gc();
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The median, over rounds that alternate between the two, of how many times longer `slow` takes. */
async function ratio(slow, fast) {
  const ratios = [];
  for (let round = 0; round <= ROUNDS; round++) ratios.push((await cpuMs(slow)) / (await cpuMs(fast)));
  const warm = ratios.slice(1).sort((a, b) => a - b);
  return warm[ROUNDS >> 1].toFixed(2);
}

const findings = () => combine({ summary: summary(), patterns: patterns(), stalls: stalls() });

/** The same records, written in another format. */
function rewrite(text, write) {
  const flat = ({ severity, timestamp, source, message, fields, trace }) => ({
    severity,
    time: toIsoString(timestamp),
    ...source,
    message,
    ...fields,
    ...(trace && { trace }),
  });
  return Buffer.from(
    parseKlog(text, OPTIONS)
      .map((entry) => write(flat(entry)))
      .join('\n'),
  ).toString();
}

async function measure(kind) {
  const bytes = makeWorkload(kind, WORKLOAD_BYTES);
  const text = bytes.toString();
  const whole = () => parseKlog(text, OPTIONS);
  const pushed = () => push(bytes);
  if (whole().filter(({ pid }) => pid !== null).length !== fullRegex(text).length)
    throw new Error('the baseline finds other records');
  const report = async (label, slow, fast) => console.log(`${kind}: ${label} ${await ratio(slow, fast)}`);

  await report('speed of parseKlog / full regex', () => fullRegex(text), whole);
  await report('speed of createParser / full regex', () => fullRegex(bytes.toString()), pushed);
  await report('speed of createParser / header regex', () => headerRegex(bytes.toString()), pushed);
  await report('speed of parseKlogStream / createParser', pushed, () => stream(bytes));
  const json = rewrite(text, JSON.stringify);
  await report('speed of parseKlog / JSON.parse', () => json.split('\n').map((line) => JSON.parse(line)), whole);
  const oneLine = (value) => (typeof value === 'object' ? JSON.stringify(value) : String(value).replaceAll('\n', ' '));
  const pairs = rewrite(text, (row) =>
    logfmt.stringify(Object.fromEntries(Object.entries(row).map(([key, value]) => [key, oneLine(value)]))),
  );
  await report('speed of parseKlog / logfmt', () => pairs.split('\n').map((line) => logfmt.parse(line)), whole);
  const [cri, nonAscii] = [inCri(bytes), withNonAscii(bytes)];
  if (kind !== 'collapsed') await report('cost of CRI / bare', () => push(cri), pushed);
  await report('cost of non-ASCII / ASCII', () => push(nonAscii), pushed);
  const entries = whole();
  await report('cost of run(summary, patterns, stalls) / parseKlog', () => run(entries, findings()), whole);
  console.log(`${kind}: createParser reads ${(bytes.length / 1000 / (await cpuMs(pushed))).toFixed(0)} MB/s`);
}

async function measureScale() {
  const bytes = makeWorkload('collapsed', 2e6);
  const reduce = (totalBytes) => () =>
    runAsync(
      parseKlogStream(chunksOf(bytes, Math.round(totalBytes / bytes.length)), OPTIONS),
      combine({ summary: summary(), patterns: patterns() }),
    );
  await reduce(1e8)();
  const [tenthMs, wholeMs] = [await cpuMs(reduce(1e8)), await cpuMs(reduce(1e9))];
  console.log(
    `scale: 1 GB takes ${(wholeMs / tenthMs).toFixed(1)} times as long as 100 MB, in ${(process.resourceUsage().maxRSS / 1024).toFixed(0)} MB`,
  );
}

const jobs = process.argv.slice(2);
if (globalThis.gc) {
  await (jobs[0] === 'scale' ? measureScale() : measure(jobs[0]));
} else {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}`);
  for (const job of jobs.length > 0 ? jobs : [...KINDS, 'scale']) {
    execFileSync(process.execPath, ['--expose-gc', ...process.execArgv, process.argv[1], job], { stdio: 'inherit' });
  }
}
