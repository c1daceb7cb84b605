import { EQUALS, QUOTE, skipSpaces, SPACE } from '../characters.js';
import { scanQuoted } from '../go-string.js';
import { scanJsonValue } from '../json/value.js';
import { addField, createPayload, type Payload, type PayloadSink } from './payload.js';

/** Reads klogr's older form, `name "msg"="hi" "k"=[1]`; `null` unless all of the text has it. */
export function scanKlogr(
  text: string,
  start: number,
  end: number,
  { marks, keepsFields }: PayloadSink,
): Payload | null {
  const nameEnd = text.charCodeAt(start) === QUOTE ? start : text.indexOf(' ', start);
  if (nameEnd < 0) return null;
  let at = skipSpaces(text, nameEnd, end);
  if (at >= end || text.charCodeAt(at) !== QUOTE) return null;

  const payload = createPayload('');
  if (nameEnd > start) {
    addField(payload, 'logger', text.slice(start, nameEnd));
    marks?.push({ kind: 'value', start, end: nameEnd });
  }
  let hasMessage = false;
  while (at < end) {
    const key = scanQuoted(text, at, end);
    if (key === null || text.charCodeAt(key.end) !== EQUALS) return null;
    const value = scanJsonValue(text, key.end + 1, end, payload);
    if (value === null || (value.end < end && text.charCodeAt(value.end) !== SPACE)) return null;
    if (!hasMessage && key.value === 'msg' && typeof value.value === 'string') {
      hasMessage = true;
      payload.message = value.value;
      marks?.push({ kind: 'message', start: key.end + 1, end: value.end });
    } else {
      if (keepsFields) addField(payload, key.value, value.value);
      marks?.push({ kind: 'key', start: at, end: key.end }, { kind: 'value', start: key.end + 1, end: value.end });
    }
    at = skipSpaces(text, value.end, end);
  }
  return hasMessage ? payload : null;
}
