// One JSON object for each entry, for jq or DuckDB.
//   tsx examples/ndjson.ts kubelet.log.gz | jq 'select(.severity == "error") | .fields.err'
import { toIsoString, type KlogEntry } from 'klog-parser';
import { findInputs, readLog } from './lib/input.js';
import { dateAndClock, main, printLines } from './lib/terminal.js';

main(async (args) => {
  for (const input of await findInputs(args)) {
    for await (const entry of readLog(input)) {
      // What `printLines` escapes, it writes as JSON escapes, so the line stays valid.
      if (entry.format !== 'blank' || entry.diagnostics.length > 0) await printLines([toJson(entry, input)]);
    }
  }
});

function toJson(entry: KlogEntry, input: string): string {
  const { timestamp, severity, source, message, fields, trace, envelope, diagnostics, lineNumber } = entry;
  return JSON.stringify({
    time: timestamp && toIsoString(timestamp),
    loggedAt: timestamp && `${dateAndClock(timestamp)}.${String(timestamp.microsecond).padStart(6, '0')}`,
    ...{ severity, source, message, fields, trace, envelope, diagnostics, input, lineNumber },
  });
}
