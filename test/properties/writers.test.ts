import fc from 'fast-check';
import { expect, test } from 'vitest';
import { klogLog, klogText } from '../../src/fast-check/index.js';
import { createLineParser, parseKlog, parseKlogLines } from '../../src/index.js';
import { content, HEADER } from '../helpers.js';
import { scaledRuns } from '../runs.js';
import { FRAGMENTS, mutatedText } from './mutations.js';

const pad = (value) => String(value).padStart(2, '0');
const NO_BREAK = HEADER.replace('       ', '\u00a0'.repeat(7));

/** A header in the first half of the year, and a collector's time in some zone that may be minutes late. */
const stampedRecord = (offsetHours) =>
  fc
    .record({
      month: fc.integer({ min: 1, max: 6 }),
      lateMinutes: fc.constantFrom(0, 0, 3, 21, 60),
      body: fc.constantFrom('m', 'm:', '"m" k="1\u00a0000"', '"m" k=<', '"m" k={a'),
    })
    .map(({ month, lateMinutes, body }) => ({
      text: HEADER.replace('0412', `${pad(month)}12`) + body,
      time: new Date(Date.UTC(2024, month - 1, 12, 10 - offsetHours, lateMinutes)).toISOString(),
    }));

const laterLine = fc.constantFrom(
  'more',
  '',
  '\tin',
  ' >',
  '}',
  'panic: x',
  '{"level":"x"}',
  `${NO_BREAK}pasted`,
  `\t${HEADER}q`,
);

/** The lines of one writer, with all that a writer can leave behind for its next line. */
const writerLines = fc.constantFrom(0, 9, -5).chain((offsetHours) =>
  fc.array(
    fc
      .tuple(
        fc.oneof(
          stampedRecord(offsetHours),
          laterLine.map((text) => ({ text, time: '2024-03-12T10:20:00Z' })),
        ),
        fc.nat(5),
      )
      .map(([line, roll]) => ({ ...line, partial: roll === 0 })),
    { maxLength: 12 },
  ),
);

function interleave(logs, turns) {
  const rests = logs.map((log) => [...log]);
  const mixed = [];
  for (
    let left = rests.filter((rest) => rest.length > 0);
    left.length > 0;
    left = left.filter((rest) => rest.length > 0)
  ) {
    mixed.push(left[turns.next().value % left.length].shift());
  }
  return mixed;
}

/** `export-file` is about the whole input, which gets it once. */
const withoutPosition = (entry) => ({
  ...entry,
  offset: 0,
  lineNumber: 0,
  diagnostics: entry.diagnostics.filter(({ code }) => code !== 'export-file'),
});
const asText = (write) => (items, options) => parseKlog(items.map((item) => `${write(item)}\n`).join(''), options);
const inCri = ({ time, partial, text }) => `${time} stderr ${partial ? 'P' : 'F'} ${text}`;

test.each([
  ['given as lines', parseKlogLines],
  ['behind kubectl and CRI', asText((item) => `[pod/${item.pod}/c] ${inCri(item)}`)],
  ['in the journal', asText(({ pod, time, text }) => `${time.replace('Z', '+00:00')} n ${pod}[1]: ${text}`)],
])('each of several writers %s gets the entries that it gets alone, times included', (_, parse) => {
  const options = fc.record(
    { year: fc.constant(2024), timeZone: fc.constant('Europe/Berlin') },
    { requiredKeys: ['year'] },
  );
  fc.assert(
    fc.property(
      fc.array(writerLines, { minLength: 2, maxLength: 4 }),
      fc.infiniteStream(fc.nat()),
      options,
      (logs, turns, options) => {
        const named = logs.map((log, index) => log.map((line) => ({ ...line, pod: `pod-${index}` })));
        const entries = parse(interleave(named, turns), options);
        named.forEach((log, index) => {
          const own = entries.filter(({ envelope }) => (envelope.pod ?? envelope.program) === `pod-${index}`);
          expect(own.map(withoutPosition)).toEqual(parse(log, options).map(withoutPosition));
        });
      },
    ),
    scaledRuns(300),
  );
});

test('bare strings give the entries of their lines joined', () => {
  const options = fc.record({ maxEntryLength: fc.integer({ min: 1, max: 400 }) }, { requiredKeys: [] });
  fc.assert(
    fc.property(fc.oneof(klogText({ damaged: true }), mutatedText), options, (text, options) => {
      expect(parseKlogLines(text.split('\n'), options)).toEqual(parseKlog(`${text}\n`, options));
    }),
  );
});

test('the line parser gives the entries of parseKlogLines', () => {
  const item = fc.record({
    text: fc.constantFrom(...FRAGMENTS),
    pod: fc.constantFrom('a', 'b'),
    partial: fc.boolean(),
  });
  const options = { year: 2024, timeZone: 'UTC' };
  fc.assert(
    fc.property(fc.array(item, { maxLength: 30 }), (items) => {
      const parser = createLineParser(options);
      expect([...items.flatMap((line) => parser.push(line)), ...parser.end()]).toEqual(parseKlogLines(items, options));
    }),
  );
});

test('cutting lines into partial ones changes no record', () => {
  fc.assert(
    fc.property(klogLog({ form: 'plain', maxRecords: 8 }), fc.integer({ min: 1, max: 60 }), ({ text }, size) => {
      const parts = text.match(new RegExp(`[^\\n]{0,${size}}\\r?\\n|[^\\n]{1,${size}}`, 'g')) ?? [];
      const items = parts.map((part) => ({ text: part, partial: !part.endsWith('\n') }));
      expect(parseKlogLines(items).map(content)).toEqual(parseKlog(text).map(content));
    }),
  );
});
