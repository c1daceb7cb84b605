// Measures the built package. Each figure comes from a process of its own, so that none shapes how another is compiled.
//   npm run bench -- [part of a row's name]
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import {
  combine,
  count,
  createParser,
  isRecord,
  parseKlog,
  parseKlogLines,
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
import { FILE_JOBS, saveBundle } from './files.js';
import { FINDINGS_WORKLOADS, findingsAndParse } from './findings.js';
import { ROWS, rowsAndFloor } from './rows.js';
import { VIEWPORT, viewportsAtEndAndStart } from './viewport.js';
import { inCri, inPods, KINDS, makeWorkload, withNonAscii } from './workloads.js';

const OPTIONS = { year: 2026 };
const WORKLOAD_BYTES = 16e6;
const CHUNK_BYTES = 1 << 16;
const WARM_UP_ROUNDS = 2;
const ROUNDS = 7;

function* chunksOf(bytes, repeats = 1) {
  for (let round = 0; round < repeats; round++)
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) yield bytes.subarray(at, at + CHUNK_BYTES);
}

function push(bytes, where?) {
  const parser = createParser({ ...OPTIONS, where });
  let entries = 0;
  for (const chunk of chunksOf(bytes)) entries += parser.push(chunk).length;
  return entries + parser.end().length;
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

async function median(measureOnce) {
  const values = [];
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) values.push(await measureOnce());
  const warm = values.slice(WARM_UP_ROUNDS).sort((a, b) => a - b);
  return warm[ROUNDS >> 1];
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
      .filter(isRecord)
      .map((entry) => write(flat(entry)))
      .join('\n'),
  ).toString();
}

/** Each returns the two pieces of work whose times are divided. Speeds put ours second, and costs put it first. */
const COMPARISONS = {
  'Speed: `parseKlog` / full regex': (bytes, text) => [() => fullRegex(text), () => parseKlog(text, OPTIONS)],
  'Speed: `createParser` / full regex': (bytes) => [() => fullRegex(bytes.toString()), () => push(bytes)],
  'Speed: `createParser` / header-only regex': (bytes) => [() => headerRegex(bytes.toString()), () => push(bytes)],
  'Speed: `where` / header-only regex': (bytes) => [
    () => headerRegex(bytes.toString()),
    () => push(bytes, ({ timestamp }) => timestamp.microsecond % 100 === 0),
  ],
  'Speed: `parseKlogStream` / `createParser`': (bytes) => [() => push(bytes), () => stream(bytes)],
  'Speed: `runAsync` / `for await`': (bytes) => [
    () => stream(bytes),
    () => runAsync(parseKlogStream(chunksOf(bytes), OPTIONS), count()),
  ],
  'Speed: `parseKlog` / `logfmt`'(bytes, text) {
    const oneLine = ([key, value]) => [
      key,
      typeof value === 'object' ? JSON.stringify(value) : String(value).replaceAll('\n', ' '),
    ];
    const pairs = rewrite(text, (row) => logfmt.stringify(Object.fromEntries(Object.entries(row).map(oneLine))));
    return [() => pairs.split('\n').map((line) => logfmt.parse(line)), () => parseKlog(text, OPTIONS)];
  },
  'Speed: `parseKlog` / `JSON.parse`'(bytes, text) {
    const json = rewrite(text, JSON.stringify);
    return [() => json.split('\n').map((line) => JSON.parse(line)), () => parseKlog(text, OPTIONS)];
  },
  'Cost: in CRI / bare'(bytes) {
    const wrapped = inCri(bytes);
    return wrapped.length > bytes.length ? [() => push(wrapped), () => push(bytes)] : null;
  },
  [ROWS]: (bytes) => rowsAndFloor(bytes, push),
  'Cost: 100 interleaved pods / one pod'(bytes, text) {
    const [many, one] = [100, 1].map((podCount) => inPods(bytes, podCount));
    return text.includes('\n') ? [() => push(many), () => push(one)] : null;
  },
  'Cost: `parseKlogLines` / `parseKlog`'(bytes, text) {
    const lines = text.split('\n');
    return [() => parseKlogLines(lines, OPTIONS), () => parseKlog(text, OPTIONS)];
  },
  'Cost: with Japanese text / without'(bytes) {
    const wide = withNonAscii(bytes);
    return [() => push(wide), () => push(bytes)];
  },
  'Cost: `run` of three reducers / `parseKlog`'(bytes, text) {
    const entries = parseKlog(text, OPTIONS);
    return [() => run(entries, findings()), () => parseKlog(text, OPTIONS)];
  },
};
const THROUGHPUT = '`createParser`, MB/s';

const FINDINGS = 'Cost: all cluster reducers / `createParser`';

async function measure(label, kind) {
  if (label === FINDINGS) return ratioOf(findingsAndParse(kind));
  if (label === VIEWPORT) return ratioOf(viewportsAtEndAndStart(kind));
  if (label in FILE_JOBS) {
    const bundle = saveBundle(WORKLOAD_BYTES);
    return throughputOf(bundle.byteCount, () => FILE_JOBS[label](bundle, push));
  }
  const bytes = makeWorkload(kind, WORKLOAD_BYTES);
  if (label === THROUGHPUT) {
    if (push(bytes) < fullRegex(bytes.toString()).length)
      throw new Error('the parser finds fewer records than the baseline');
    return throughputOf(bytes.length, () => push(bytes));
  }
  const pair = COMPARISONS[label](bytes, bytes.toString());
  return pair ? ratioOf(pair) : '';
}

async function throughputOf(byteCount, work) {
  return (await median(async () => byteCount / 1000 / (await cpuMs(work)))).toFixed(0);
}

async function ratioOf([first, second]) {
  return (await median(async () => (await cpuMs(first)) / (await cpuMs(second)))).toFixed(2);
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
  const peakMegabytes = process.resourceUsage().maxRSS / 1024;
  return `1 GB takes ${(wholeMs / tenthMs).toFixed(1)} times as long as 100 MB, in ${peakMegabytes.toFixed(0)} MB of memory.`;
}

const inOwnProcess = (...job) =>
  execFileSync(process.execPath, ['--expose-gc', ...process.execArgv, process.argv[1], ...job], {
    encoding: 'utf8',
  }).trim();

const [label, kind] = process.argv.slice(2);
if (globalThis.gc) {
  console.log(await (kind ? measure(label, kind) : measureScale()));
} else {
  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}\n\n| | MB/s |\n| --- | --- |`);
  for (const row of Object.keys(FILE_JOBS).filter((name) => name.includes(label ?? ''))) {
    console.log(`| ${row} | ${inOwnProcess(row, 'outages')} |`);
  }
  console.log(`\n| | ${KINDS.join(' | ')} |\n${'| --- '.repeat(KINDS.length + 1)}|`);
  for (const row of [...Object.keys(COMPARISONS), VIEWPORT, THROUGHPUT].filter((name) => name.includes(label ?? ''))) {
    console.log(`| ${row} | ${KINDS.map((workload) => inOwnProcess(row, workload)).join(' | ')} |`);
  }
  if (FINDINGS.includes(label ?? '')) {
    console.log(`\n| | ${FINDINGS} |\n| --- | --- |`);
    for (const workload of FINDINGS_WORKLOADS) console.log(`| ${workload} | ${inOwnProcess(FINDINGS, workload)} |`);
  }
  if (!label) console.log(`\n${inOwnProcess()}`);
}
