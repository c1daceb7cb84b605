import { expect } from 'vitest';
import { isRecord, parseKlog } from '../src/index.js';

export { fixture, jsonLines } from './read-fixtures.js';

export const HEADER = 'I0412 10:00:00.000001       1 a.go:1] ';

export const lines = (...texts) => texts.map((text) => `${text}\n`).join('');
export const records = (input, options?) => parseKlog(input, options).filter(isRecord);
export const messages = (input, options?) => parseKlog(input, options).map(({ kind, message }) => [kind, message]);
export const codes = (entry) => entry.diagnostics.map(({ code }) => code);

/** The one record that a header and this body make. */
export function parseBody(body, options?) {
  const found = records(`${HEADER}${body}\n`, options);
  expect(found).toHaveLength(1);
  return found[0];
}

/** A record without where and how it was written. */
export const content = ({ severity, timestamp, pid, source, format, message, fields, trace }) => ({
  severity,
  timestamp,
  pid,
  source,
  format,
  message,
  fields,
  trace,
});

const pad = (value, digits = 2) => String(value).padStart(digits, '0');
export const clockOf = (time) =>
  `${pad(time.hour)}:${pad(time.minute)}:${pad(time.second)}.${pad(time.microsecond, 6)}`;
