// What people use in place of this library.

const HEADER = /^([IWEF])(\d\d)(\d\d) (\d\d):(\d\d):(\d\d)\.(\d{6}) +(\d+) (\S+):(\d+)\] (.*)/;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const MESSAGE = new RegExp(`^${STRING}`);
const PAIRS = new RegExp(String.raw` ([^\s=]+)=(${STRING}|[[{].*?[\]}](?= \S+=|$)|\S*)`, 'g');
const TRACE = /^Trace\[(\d+)\]: "(.*?)" ?(.*) \((\d\d-[^)]*)\) \(total time: (\d+)ms\):/;
const STEP = /^Trace\[\d+\]: +(\[|---)"(.*?)" ?(.*) (\d+)ms \((.{12})\)(\]*)$/;

const splitLines = (text) => text.split(text.includes('\n') ? '\n' : / (?=[IWEF]\d{4} \d\d:|Trace\[\d+\]: [^"])/);

function jsonOrText(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const colonPairs = (text) =>
  Object.fromEntries(
    text.split(/,(?=[\w-]+:)/).map((pair) => [pair.slice(0, pair.indexOf(':')), pair.slice(pair.indexOf(':') + 1)]),
  );

const SEVERITIES = { I: 'info', W: 'warning', E: 'error', F: 'fatal' };

const epochMicrosOf = (match) =>
  Date.UTC(2026, match[2] - 1, +match[3], +match[4], +match[5], +match[6]) * 1000 + +match[7];

/** One regex for each line, and a flat record. It drops everything but the header and the first line of the message. */
export function headerRegex(text) {
  const records = [];
  for (const line of splitLines(text)) {
    const match = HEADER.exec(line);
    if (!match) continue;
    records.push({
      severity: match[1],
      epochMicros: epochMicrosOf(match),
      pid: +match[8],
      file: match[9],
      line: +match[10],
      message: match[11],
    });
  }
  return records;
}

/** The properties of the library's record that a script can fill without more work. */
function toRecord(match) {
  const [raw, letter, month, day, hour, minute, second, microsecond, pid, file, line, message] = match;
  const timestamp = {
    year: 2026,
    month: +month,
    day: +day,
    hour: +hour,
    minute: +minute,
    second: +second,
    microsecond: +microsecond,
    epochMicros: epochMicrosOf(match),
  };
  return {
    severity: SEVERITIES[letter],
    timestamp,
    pid: +pid,
    source: { file, line: +line },
    message,
    fields: null,
    trace: null,
    raw,
  };
}

/** Regexes for the header, the pairs and the trace tree. It knows no envelopes, blocks, Go escapes or damage. */
export function fullRegex(text) {
  const records = [];
  let spans = [];
  for (const line of splitLines(text)) {
    const header = HEADER.exec(line);
    const step = header ? null : STEP.exec(line);
    if (header) {
      const record = toRecord(header);
      const quoted = MESSAGE.exec(record.message)?.[0];
      const trace = quoted ? null : TRACE.exec(record.message);
      if (quoted) {
        record.fields = {};
        for (const [, key, value] of record.message.slice(quoted.length).matchAll(PAIRS))
          record.fields[key] = jsonOrText(value);
        record.message = jsonOrText(quoted);
      }
      record.trace = trace && {
        id: trace[1],
        name: trace[2],
        fields: colonPairs(trace[3]),
        start: trace[4],
        ms: Number(trace[5]),
        steps: [],
      };
      spans = trace ? [record.trace] : [];
      records.push(record);
    } else if (step && spans.length > 0) {
      const item = { name: step[2], fields: colonPairs(step[3]), ms: Number(step[4]), clock: step[5], steps: [] };
      spans.at(-1).steps.push(item);
      if (step[1] === '[') spans.push(item);
      spans.splice(Math.max(1, spans.length - step[6].length));
    } else if (records.length > 0 && spans.length === 0) {
      records.at(-1).message += `\n${line}`;
    }
  }
  return records;
}
