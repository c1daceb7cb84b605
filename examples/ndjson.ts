// One JSON object for each entry, for jq or DuckDB.
//   tsx examples/ndjson.ts kubelet.log.gz | jq 'select(.severity == "error") | .fields.err'
import { toIsoString } from 'klog-parser';
import { pathsOrStdin, readLogs } from './lib/input.js';
import { dateAndClock, main, printLines } from './lib/terminal.js';

main(async (args) => {
  for await (const entry of readLogs(pathsOrStdin(args))) {
    if (entry.format === 'blank') continue;
    const { timestamp, severity, source, message, fields, trace, envelope, diagnostics, lineNumber } = entry;
    const row = {
      time: timestamp && toIsoString(timestamp),
      loggedAt: timestamp && `${dateAndClock(timestamp)}.${String(timestamp.microsecond).padStart(6, '0')}`,
      ...{ severity, source, message, fields, trace, envelope, diagnostics, lineNumber },
    };
    // What `printLines` escapes, it writes as JSON escapes, so the line stays valid.
    await printLines([JSON.stringify(row)]);
  }
});
