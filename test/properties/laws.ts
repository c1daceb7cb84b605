// The laws that hold for any input. The property tests and the fuzzer both check them.
import assert from 'node:assert/strict';
import { createParser, formatKlog, isRecord, parseKlog, tokenize } from '../../src/index.js';

const DATED = { year: 2024, timeZone: 'UTC' };
const sorted = (text) => text.split('').sort().join('');

export const decode = (input) =>
  typeof input === 'string' ? input : new TextDecoder(encodingOf(input), { ignoreBOM: true }).decode(input);

function encodingOf([first, second]) {
  return first === 0xff && second === 0xfe ? 'utf-16le' : first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

export function losesNothing(input, options = {}) {
  const text = decode(input);
  const entries = parseKlog(input, options);
  const joined = entries.map(({ raw }) => raw).join('');
  // Only lines from several writers may change places.
  if (joined !== text) {
    assert.ok(
      entries.some(({ envelope }) => envelope !== null),
      'bare lines were reordered',
    );
    assert.equal(sorted(joined), sorted(text));
  }
  let [at, lineNumber] = [0, 1];
  for (const entry of entries) {
    assert.ok(entry.raw !== '' && entry.offset >= at, 'an entry is empty or out of order');
    assert.ok(text.startsWith(entry.raw.split('\n', 1)[0], entry.offset), 'an entry is not at its offset');
    assert.ok(entry.raw.length <= (options.maxEntryLength ?? Infinity), 'an entry is over the limit');
    for (; at < entry.offset; at++) if (text[at] === '\n') lineNumber++;
    assert.equal(entry.lineNumber, lineNumber);
  }
}

export function isPlainJson(input, options = {}) {
  const entries = parseKlog(input, options);
  assert.deepEqual(JSON.parse(JSON.stringify(entries)), entries);
}

function* inSizes(input, sizes) {
  for (let at = 0, turn = 0; at < input.length; turn++) yield input.slice(at, (at += sizes[turn % sizes.length]));
}

export function ignoresChunking(input, sizes, options = {}) {
  const parser = createParser({ ...DATED, ...options });
  const entries = [...inSizes(input, sizes)].flatMap((chunk) => parser.push(chunk));
  assert.deepEqual([...entries, ...parser.end()], parseKlog(input, { ...DATED, ...options }));
}

export function tokensCover(input, { collapsed, multiline } = {}) {
  const text = decode(input);
  let at = 0;
  let headers = 0;
  for (const token of tokenize(text, { collapsed, multiline })) {
    assert.ok(
      token.start === at && token.end > at && token.text === text.slice(at, token.end),
      `gap or overlap at ${at}`,
    );
    at = token.end;
    if (token.kind === 'severity' && /^(?:[IWEF]|\\u00..)$/.test(token.text)) headers++;
  }
  assert.equal(at, text.length);
  assert.equal(
    headers,
    parseKlog(text, { collapsed, multiline }).filter(({ kind, format }) => kind === 'record' && format !== 'json')
      .length,
  );
}

/** Whatever the text, a viewport's tokens are those that overlap it, with no gap. */
export function viewportIsCovered(input, start, end, { collapsed, multiline } = {}) {
  const text = decode(input);
  const tokens = [...tokenize(text, { collapsed, multiline, start, end })];
  let at = tokens[0]?.start ?? text.length;
  assert.ok(at <= start, 'the first token starts late');
  for (const token of tokens) {
    assert.ok(token.start === at && token.text === text.slice(at, token.end), `gap or overlap at ${at}`);
    assert.ok(token.end > Math.max(at, start) && at < end, `the token at ${at} is outside the viewport`);
    at = token.end;
  }
  assert.ok(at >= Math.min(end, text.length), 'the last token ends early');
}

/** `where` gives what a filter does. The test looks only at what later evidence cannot change. */
export function filtersEarly(input, options = {}) {
  const where = ({ severity, timestamp }) => severity !== 'info' || timestamp.microsecond % 2 === 0;
  const kept = parseKlog(input, options).filter((entry) =>
    isRecord(entry) ? where(entry) : entry.diagnostics.length > 0,
  );
  assert.deepEqual(parseKlog(input, { ...options, where }), kept);
}

/** A flush may end a record early, but loses nothing. */
export function survivesFlushes(input, sizes, options = {}) {
  const parser = createParser(options);
  const entries = [...inSizes(input, sizes)].flatMap((chunk) => [...parser.push(chunk), ...parser.flush()]);
  assert.equal(sorted([...entries, ...parser.end()].map(({ raw }) => raw).join('')), sorted(decode(input)));
}

/** Whatever a record holds, its text is one record. */
export function cannotForge(record) {
  let text;
  try {
    text = formatKlog(record);
  } catch (error) {
    if (error instanceof RangeError) return;
    throw error;
  }
  assert.equal(parseKlog(text).filter(isRecord).length, 1, `${JSON.stringify(text)} is not one record`);
}

export function obeysAllLaws(input, sizes, options = {}) {
  losesNothing(input, options);
  isPlainJson(input, options);
  ignoresChunking(input, sizes, options);
  tokensCover(input, options);
  viewportIsCovered(input, input.length >> 1, (input.length >> 1) + sizes[0], options);
  filtersEarly(input, options);
  survivesFlushes(input, sizes, options);
  for (const record of parseKlog(input, options).filter(isRecord)) cannotForge(record);
}
