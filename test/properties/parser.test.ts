import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { klogLog, klogRecord, klogText } from '../../src/fast-check/index.js';
import { formatKlog, parseKlog, parseKlogStream } from '../../src/index.js';
import { content, records } from '../helpers.js';
import {
  cannotForge,
  filtersEarly,
  ignoresChunking,
  isPlainJson,
  losesNothing,
  survivesFlushes,
  tokensCover,
  viewportIsCovered,
} from './laws.js';
import { FRAGMENTS, mutatedText } from './mutations.js';

const INPUTS = {
  'generated logs': klogText(),
  'noisy and interleaved logs': fc
    .oneof(klogLog({ maxRecords: 6, noisy: true }), klogLog({ maxRecords: 6, noisy: true, writers: 3 }))
    .map(({ text }) => text),
  'damaged logs': klogText({ damaged: true }),
  'mutated logs': mutatedText,
  'mutated logs as bytes': mutatedText.map((text) => new TextEncoder().encode(text)),
  'arbitrary bytes': fc.uint8Array({ maxLength: 200 }),
};
const options = fc.record(
  {
    multiline: fc.constantFrom('auto', 'strict'),
    collapsed: fc.constantFrom('auto', true, false),
    maxEntryLength: fc.integer({ min: 1, max: 400 }),
  },
  { requiredKeys: [] },
);
const chunkSizes = fc.array(fc.integer({ min: 1, max: 90 }), { minLength: 1, maxLength: 4 });

describe.each(Object.entries(INPUTS))('on %s', (_, input) => {
  test('parsing never throws, and `raw` adds up to the input', () =>
    fc.assert(fc.property(input, options, losesNothing)));
  test('results are plain JSON', () => fc.assert(fc.property(input, options, isPlainJson)));
  test('any chunking gives the same entries', () =>
    fc.assert(fc.property(input, chunkSizes, options, ignoresChunking)));
  test('`where` keeps what a filter would', () => fc.assert(fc.property(input, options, filtersEarly)));
  test('flushing loses nothing', () => fc.assert(fc.property(input, chunkSizes, options, survivesFlushes)));
  test('tokens cover the input', () => fc.assert(fc.property(input, options, tokensCover)));
  test('tokens cover a viewport', () =>
    fc.assert(
      fc.property(input, fc.nat(), fc.nat(300), options, (input, seed, length, options) => {
        const start = seed % (input.length + 1);
        viewportIsCovered(input, start, start + 1 + length, options);
      }),
    ));
});

test("a generated record's text parses to that record", () => {
  fc.assert(fc.property(klogRecord(), (record) => void expect(parseKlog(record.raw)).toEqual([record])));
});

test('formatting then parsing gives the records back', () => {
  fc.assert(
    fc.property(klogText(), (log) => {
      const found = records(log);
      expect(records(found.map((record) => formatKlog(record)).join('')).map(content)).toEqual(found.map(content));
    }),
  );
});

test('no message, field or trace value forges a record', () => {
  const text = fc
    .array(fc.constantFrom(...FRAGMENTS, '\n', '\n', 'x'), { maxLength: 10 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(klogRecord(), text, (record, hostile) => {
      cannotForge({ ...record, trace: null, fields: {}, format: 'printf', message: hostile });
      cannotForge({ ...record, trace: null, fields: { key: hostile, list: [hostile] } });
      cannotForge({ ...record, trace: null, fields: { n: 1, [hostile.slice(0, 3)]: hostile } });
      cannotForge({ ...record, trace: record.trace && { ...record.trace, fields: { key: hostile } } });
    }),
  );
});

test('collapsing a log keeps its records', () => {
  const squeeze = (text) => text.replace(/[ \t\r\n]+/g, ' ');
  const outline = ({ severity, timestamp, source, format, message, fields, trace }) => {
    const steps = trace?.steps.map(({ name, durationMs }) => [name, durationMs]);
    return { severity, timestamp, source, format, message: squeeze(message), keys: Object.keys(fields), steps };
  };
  fc.assert(
    fc.property(klogText(), (log) => {
      const onePid = log.replace(/(?<=^[IWEF]\d{4} [\d:.]{15} ).{7}/gm, '     77');
      expect(parseKlog(squeeze(onePid)).map(outline)).toEqual(parseKlog(onePid).map(outline));
    }),
  );
});

test('a stream gives the entries of the whole', async () => {
  await fc.assert(
    fc.asyncProperty(mutatedText, fc.nat(), async (text, at) => {
      const options = { year: 2024, timeZone: 'UTC' };
      const streamed = [];
      for await (const entry of parseKlogStream([text.slice(0, at % 300), text.slice(at % 300)], options))
        streamed.push(entry);
      expect(streamed).toEqual(parseKlog(text, options));
    }),
  );
});
