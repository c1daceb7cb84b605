import { basename } from 'node:path';
import { DATING_FLAGS, datingOptions, warnOfUnknownYear } from './lib/dating.js';
import { readInputs, STDIN } from './lib/input.js';
import { main } from './lib/terminal.js';
import { toResource } from './otlp/attributes.js';
import { toLogRecord } from './otlp/logs.js';
import { createBatch } from './otlp/requests.js';
import { toSpans } from './otlp/spans.js';

const USAGE = `Records as OpenTelemetry logs, and Trace blocks as spans: one OTLP/JSON request on each line, or sent to a collector.
  tsx examples/otlp.ts [--service NAME] [--only logs|traces] [--endpoint URL] [--year YEAR] [--time-zone ZONE] PATH...`;

const FLAGS = {
  ...DATING_FLAGS,
  service: { type: 'string' },
  only: { type: 'string' },
  endpoint: { type: 'string' },
} as const;

main(USAGE, FLAGS, async (paths, flags) => {
  const { only, endpoint, service } = flags;
  if (only !== undefined && only !== 'logs' && only !== 'traces') throw new Error('--only takes logs or traces.');
  const logs = only === 'traces' ? null : createBatch('logs', endpoint);
  const traces = only === 'logs' ? null : createBatch('traces', endpoint);

  let last = { file: '', epochMicros: null as number | null };
  for await (const named of readInputs(paths, datingOptions(flags))) {
    const { entry, file } = named;
    // A file that could not be read gives an entry without text, and has been reported.
    if (entry.format === 'blank' || entry.raw === '') continue;
    warnOfUnknownYear(named);
    last = { file, epochMicros: entry.timestamp?.epochMicros ?? (last.file === file ? last.epochMicros : null) };
    const fileName = file === STDIN ? null : basename(file);
    const resource = toResource(entry, service, fileName);
    const spans = toSpans(entry);
    await logs?.add(resource, toLogRecord(entry, { fileName, lastEpochMicros: last.epochMicros, span: spans[0] }));
    for (const span of spans) await traces?.add(resource, span);
  }
  await logs?.flush();
  await traces?.flush();
});
