// Checks the parser's laws on mutated real lines and on arbitrary bytes, and watches for slow inputs.
//   npm run fuzz -- [minutes] [seed]
import { readdirSync } from 'node:fs';
import { parseKlog, tokenize } from '../../src/index.js';
import { checkFindings } from '../findings/wordings.js';
import { obeysAllLaws } from '../properties/laws.js';
import { FRAGMENTS, splice } from '../properties/mutations.js';
import { wrap, WRAPPERS } from '../properties/wrappers.js';
import { createRandom } from '../random.js';
import { fixture, jsonLines } from '../read-fixtures.js';
import { checkWordingGrowth } from './findings.js';

const minutes = Number(process.argv[2] ?? 10);
const seed = Number(process.argv[3] ?? Date.now() % 1e9);
const { below, pick } = createRandom(seed);

const list = (folder, ending) =>
  readdirSync(new URL(`../fixtures/${folder}`, import.meta.url))
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);
const inputsOf = (path) => jsonLines(path).map(({ input }) => input);
const SOURCES = [
  inputsOf('cases.jsonl'),
  inputsOf('mixed.jsonl'),
  inputsOf('more-pastes.jsonl'),
  inputsOf('findings.jsonl'),
  ...list('vectors', '.jsonl').map(inputsOf),
  list('captures', '.log').flatMap((path) => parseKlog(fixture(path)).map(({ raw }) => raw)),
];

function mutatedText() {
  let text = Array.from({ length: 1 + below(3) }, () => pick(pick(SOURCES))).join('');
  if (below(5) === 0) text = text.replace(/\s+/g, ' ');
  if (below(3) === 0) {
    const wrapper = pick(Object.values(WRAPPERS));
    text = wrap(`${text}\n`, (line) => wrapper(line));
  }
  for (let edits = below(8); edits > 0; edits--) {
    const copied = text.slice(below(text.length + 1)).slice(0, below(80));
    text = splice(
      text,
      below(1e9),
      pick([0, 0, 1, 2, below(60)]),
      pick(['', copied, pick(FRAGMENTS), pick(FRAGMENTS)]),
    );
  }
  return text;
}

function nextInput() {
  if (below(10) === 0)
    return Uint8Array.from({ length: below(300) }, () => pick([below(256), below(128), 0x0a, 0xff, 0xfe]));
  if (below(3) > 0) return mutatedText();
  const bytes = new TextEncoder().encode(mutatedText());
  for (let flips = below(4); flips > 0; flips--) bytes[below(bytes.length + 1)] = below(256);
  return bytes;
}

function cpuMs(text) {
  const before = process.cpuUsage();
  parseKlog(text);
  Array.from(tokenize(text));
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Repeats a stretch of the text in place, which is how quadratic time shows. */
function checkGrowth(text) {
  const at = below(text.length + 1);
  const unit = pick([text.slice(at, at + 1 + below(50)), pick(FRAGMENTS), pick(FRAGMENTS) + pick(FRAGMENTS)]) || ' ';
  const grown = (length) => splice(text, at, 0, unit.repeat(Math.ceil(length / unit.length)));
  const bestMs = (length) => Math.min(cpuMs(grown(length)), cpuMs(grown(length)), cpuMs(grown(length)));
  if (cpuMs(grown(40_000)) < 100) return;
  const [smallMs, largeMs] = [bestMs(40_000), bestMs(160_000)];
  if (largeMs > 10 * smallMs)
    throw new Error(
      `repeating ${JSON.stringify(unit)} at ${at}: ${smallMs} ms, then ${largeMs} ms at four times the size`,
    );
}

let runs = 0;
let failures = 0;
for (const deadline = Date.now() + minutes * 60_000; Date.now() < deadline && failures < 5; runs++) {
  const input = nextInput();
  const sizes = [1 + below(100), 1 + below(5)];
  const options =
    below(3) > 0
      ? {}
      : {
          multiline: pick(['auto', 'strict']),
          collapsed: pick(['auto', true, false]),
          maxEntryLength: pick([undefined, 1 + below(400)]),
        };
  try {
    obeysAllLaws(input, sizes, options);
    checkFindings(parseKlog(input, options));
    if (runs % 5 === 0) checkWordingGrowth({ below, pick });
    if (typeof input === 'string' && runs % 20 === 0) checkGrowth(input);
  } catch (error) {
    failures++;
    console.error(
      JSON.stringify({ input: typeof input === 'string' ? input : [...input], sizes, options }),
      '\n',
      error.stack.slice(0, 1500),
      '\n',
    );
  }
}
console.log(`seed ${seed}: ${runs} inputs, ${failures} failed`);
process.exitCode = failures > 0 ? 1 : 0;
