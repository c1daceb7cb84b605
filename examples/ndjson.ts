import { toIsoString, type KlogEntry } from 'klog-parser';
import { DATING_FLAGS, datingOptions, warnOfUnknownYear } from './lib/dating.js';
import { readInputs } from './lib/input.js';
import { exactTime, main, printLines } from './lib/terminal.js';

const USAGE = `One JSON object for each entry, for jq or DuckDB.
  tsx examples/ndjson.ts [--year YEAR] [--time-zone ZONE] PATH... | jq 'select(.severity == "error") | .fields.err'`;

main(USAGE, DATING_FLAGS, async (paths, flags) => {
  for await (const named of readInputs(paths, datingOptions(flags))) {
    const { entry, file } = named;
    warnOfUnknownYear(named);
    // What `printLines` escapes, it writes as JSON escapes, so the line stays valid.
    if (entry.format !== 'blank' || entry.diagnostics.length > 0) await printLines([toJson(entry, file)]);
  }
});

function toJson(entry: KlogEntry, input: string): string {
  const { timestamp, severity, source, message, fields, trace, envelope, diagnostics, lineNumber } = entry;
  return JSON.stringify({
    time: toIsoString(timestamp),
    loggedAt: timestamp && exactTime(timestamp),
    ...{ severity, source, message, fields, trace, envelope, diagnostics, input, lineNumber },
  });
}
