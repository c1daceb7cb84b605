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

/** One regex for each line. It drops everything but the header and the first line of the message. */
export function headerRegex(text) {
  const records = [];
  for (const line of splitLines(text)) {
    const match = HEADER.exec(line);
    if (match) records.push(toRecord(match));
  }
  return records;
}

function toRecord([, severity, month, day, hour, minute, second, micros, pid, file, line, message]) {
  const epochMicros = Date.UTC(2026, month - 1, day, hour, minute, second) * 1000 + Number(micros);
  return { severity, epochMicros, pid: Number(pid), file, line: Number(line), message, fields: null, trace: null };
}

/** Regexes for the header, the pairs and the trace tree, with a record of eight properties. */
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
