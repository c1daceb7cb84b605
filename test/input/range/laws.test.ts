import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogLog, klogText } from '../../../src/fast-check/index.js';
import { splitKlog } from '../../../src/index.js';
import { seekWithLookBack } from '../../../src/input/range/seek.js';
import { splitWithLookBack } from '../../../src/input/range/split.js';
import { records } from '../../helpers.js';
import { cri, docker, row, wrap, WRAPPERS } from '../../properties/wrappers.js';
import { essence, expectToAddUp, headerAt, inMemory, logOf, recordsIn } from './logs.js';

const OPTIONS = { year: 2024, timeZone: 'UTC' };
const QUOTED = 'F0301 09:00:00.000001       7 quoted.go:2] größe → 😀';

/** What is not read cannot be followed, so the year is carried only if dates do not leap about by half a year. */
const inMarch = (log) => log.replace(/(?<=[IWEF])\d\d(?=\d\d \d\d:)/g, '03');

/** Generated records, among others that quote a log. */
function logs(options?) {
  const header = headerAt(Date.UTC(2024, 3, 12, 10));
  const quoting = fc
    .tuple(fc.constantFrom('\t', ' ', '  at ', '\tpod app '), fc.integer({ min: 1, max: 12 }))
    .chain(([indent, count]) =>
      fc.constantFrom(
        `${header}"exited" log=<\n${`\t${QUOTED}\n`.repeat(count)} >\n`,
        `${header}output:\n${`${indent}${QUOTED}\n`.repeat(count)}`,
        `${header}said ${`${QUOTED} `.repeat(count)}\n`,
      ),
    );
  const own = `${header}up\n`;
  return fc
    .array(fc.oneof(klogText(options).map(inMarch), quoting), { maxLength: 6 })
    .map((parts) => own + parts.join(own));
}

/** A log whose random clocks keep falling runs newest first, and may be refused if the parser says so too. */
const unlessNewestFirst = (bytes) => (error) => {
  fc.pre(!records(bytes).some(({ diagnostics }) => diagnostics.some(({ message }) => /newest first/.test(message))));
  throw error;
};

/** Also that the law is not met by never cutting. */
async function expectSplitsToAddUp(texts, share = 1) {
  let cutCount = 0;
  const numRuns = Math.ceil(fc.readConfigureGlobal().numRuns * share);
  const rangeSizes = fc.oneof(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 300, max: 3000 }));
  await fc.assert(
    fc.asyncProperty(texts, rangeSizes, fc.constantFrom(16, 100, 16_384), async (text, rangeBytes, lookBackBytes) => {
      const bytes = Buffer.from(text);
      const ranges = await splitWithLookBack(inMemory(bytes), rangeBytes, OPTIONS, lookBackBytes).catch(
        unlessNewestFirst(bytes),
      );
      expectToAddUp(bytes, ranges, OPTIONS);
      cutCount += ranges.length - 1;
    }),
    { numRuns },
  );
  expect(cutCount).toBeGreaterThan(numRuns / 2);
}

const collapse = (log) => log.replace(/[ \t\r\n]+/g, ' ');
const inParts = (writePart) =>
  fc.tuple(logs(), fc.integer({ min: 20, max: 90 })).map(([log, size]) =>
    wrap(log, (line) => {
      const parts = line.match(new RegExp(`[^]{1,${size}}`, 'gu')) ?? [''];
      return parts.map((part, index) => writePart(part, index === parts.length - 1)).join('\n');
    }),
  );
const withWidePids = (log, pids) => {
  let count = 0;
  return log.replace(/(?<=\.\d{6}) +\d+ /g, () => ` ${pids[Math.floor(count++ / 3) % pids.length]} `);
};
const withBadBytes = (log, damage) => {
  const bytes = Buffer.from(log);
  for (const [index, byte] of damage) bytes[100 + (index % bytes.length)] = byte;
  return bytes;
};

test.each(
  Object.entries({
    'as it was written': logs(),
    'in any form': klogLog().map(({ text }) => text),
    'that is damaged': logs({ damaged: true }),
    'with CRLF and a byte order mark': logs().map((log) => `\ufeff${log.replaceAll('\n', '\r\n')}`),
    'with invalid UTF-8': fc
      .tuple(logs(), fc.array(fc.tuple(fc.nat(), fc.integer({ min: 0x80, max: 0xff })), { minLength: 8 }))
      .map(([log, damage]) => withBadBytes(log, damage)),
    'that is collapsed': logs().map(collapse),
    'that is collapsed, with seven-digit pids': fc
      .tuple(logs(), fc.array(fc.constantFrom(1_234_567, 7_654_321), { minLength: 1 }))
      .map(([log, pids]) => collapse(withWidePids(log, pids))),
    'in CRI partials': inParts((part, isLast) => cri(part, isLast ? 'F' : 'P')),
    'in rows that are partials': inParts((part, isLast) => row(part, isLast ? 'F' : 'P')),
    // Parts this short pass for rows that lost their newlines, if the next one starts with a header.
    'in Docker partials': inParts((part, isLast) => docker(part, isLast ? '\n' : '')).filter(
      (text) => !/(?<!\\n)","stream.*\n\{"log":"[IWEF]\d{4} \d\d:/.test(text),
    ),
  }),
)('the ranges of a log %s add up to it', (_, texts) => expectSplitsToAddUp(texts, 0.4));

test.each(Object.entries(WRAPPERS))('the ranges of a log in %s add up to it', (_, wrapper) =>
  expectSplitsToAddUp(
    logs().map((log) => wrap(log, (line) => wrapper(line))),
    0.1,
  ),
);

test('the ranges of a short log have its years, however its dates leap about', async () => {
  const days = fc.array(fc.nat(730), { minLength: 2 });
  await fc.assert(
    fc.asyncProperty(days, fc.integer({ min: 1, max: 200 }), async (written, rangeBytes) => {
      const bytes = logOf(written.length, (index) => `${headerAt(written[index] * 86_400_000)}m\n`);
      expectToAddUp(
        bytes,
        await splitKlog(inMemory(bytes), rangeBytes, OPTIONS).catch(unlessNewestFirst(bytes)),
        OPTIONS,
      );
    }),
  );
});

test('the range that seekKlog finds holds the records of its window, as the whole log has them', async () => {
  const firstMs = Date.UTC(2024, 11, 31, 23);
  const steps = fc.array(fc.record({ gapMs: fc.nat(200_000), lateMs: fc.nat(60_000), lines: fc.nat(3) }), {
    minLength: 1,
    maxLength: 120,
    size: 'max',
  });
  const time = fc.option(fc.integer({ min: firstMs - 1e6, max: firstMs + 1e7 }), { nil: undefined });
  const form = fc.constantFrom(
    (log) => log,
    collapse,
    (log) => wrap(log, WRAPPERS.journald),
  );
  await fc.assert(
    fc.asyncProperty(steps, time, fc.nat(1e6), form, async (written, since, spanMs, toForm) => {
      let nowMs = firstMs;
      const text = logOf(written.length, (index) => {
        const { gapMs, lateMs, lines } = written[index];
        return `${headerAt((nowMs += gapMs) - lateMs)}m${index}\n${'  größe\n'.repeat(lines)}`;
      });
      const bytes = Buffer.from(toForm(text.toString()));
      const until = spanMs % 5 === 0 ? undefined : (since ?? firstMs) + spanMs;
      const isInWindow = ({ timestamp: { epochMicros } }) =>
        epochMicros >= (since ?? 0) * 1000 && epochMicros <= (until ?? Infinity) * 1000;
      const range = await seekWithLookBack(inMemory(bytes), { since, until }, OPTIONS, 100);
      expect(recordsIn(bytes, range).filter(isInWindow)).toEqual(
        records(bytes, OPTIONS).map(essence).filter(isInWindow),
      );
    }),
  );
});
