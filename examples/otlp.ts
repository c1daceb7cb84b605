// Records as OpenTelemetry logs, and Trace blocks as spans: one OTLP/JSON request on each line, or sent to a collector.
//   tsx examples/otlp.ts --service kube-apiserver api.log > api.otlp.jsonl
//   tsx examples/otlp.ts --only traces --endpoint http://localhost:4318 api.log
import { basename } from 'node:path';
import { parseArgs } from 'node:util';
import { DATING_FLAGS, datingOptions, reportUndated } from './lib/dating.js';
import { findInputs, readLog, STDIN } from './lib/input.js';
import { main, printLines } from './lib/terminal.js';
import { toLogRecord } from './otlp/logs.js';
import { createBatch, post, SIGNALS, type Signal } from './otlp/requests.js';
import { toResource } from './otlp/resource.js';
import { toSpans } from './otlp/spans.js';

main(async (args) => {
  const { values: flags, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { ...DATING_FLAGS, service: { type: 'string' }, only: { type: 'string' }, endpoint: { type: 'string' } },
  });
  const { only, endpoint, service } = flags;
  if (only !== undefined && !Object.hasOwn(SIGNALS, only)) throw new Error('--only takes logs or traces.');
  const batchOf = (signal: Signal) =>
    (only ?? signal) === signal
      ? createBatch(signal, (request) =>
          endpoint === undefined ? printLines([request]) : post(endpoint, signal, request),
        )
      : null;
  const [logs, traces] = [batchOf('logs'), batchOf('traces')];

  let undated = 0;
  for (const path of await findInputs(positionals)) {
    const fileName = path === STDIN ? null : basename(path);
    let lastEpochMicros: number | null = null;
    for await (const entry of readLog(path, datingOptions(flags))) {
      if (entry.format === 'blank') continue;
      if (entry.timestamp?.year === null) undated++;
      lastEpochMicros = entry.timestamp?.epochMicros ?? lastEpochMicros;
      const resource = toResource(entry, service, fileName);
      const spans = toSpans(entry);
      await logs?.add(resource, toLogRecord(entry, { fileName, lastEpochMicros, span: spans[0] }));
      for (const span of spans) await traces?.add(resource, span);
    }
  }
  await logs?.flush();
  await traces?.flush();
  reportUndated(undated);
});
