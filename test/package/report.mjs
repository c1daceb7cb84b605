// Every runtime runs this file on the installed package, so it uses only what they all have.

/** What each part of the API makes of the bytes of an API server's log. */
export async function report({ core, apiserver, cluster, triage, go }, bytes) {
  const text = new TextDecoder().decode(bytes);
  const options = { year: 2026, timeZone: 'Europe/Berlin' };
  const entries = core.parseKlog(bytes, options);
  const stream = () => core.parseKlogStream(new Blob([bytes]).stream(), options);
  const records = core.onRecords(core.count());
  const recordsIn = ({ start, end }) => core.run(core.parseKlog(bytes.subarray(start, end), options), records);
  const access = { size: bytes.length, read: (start, end) => bytes.subarray(start, end) };
  const ranges = await core.splitKlog(access, 50_000, options);
  const small = (...bodies) =>
    core.parseKlog(bodies.map((body) => `E0412 10:00:00.000001       1 a.go:1] ${body}\n`).join(''));

  const merged = await core.runAsync(
    core.mergeByTime({ whole: entries, streamed: stream() }),
    core.countBy(({ log }) => log),
  );
  const sought = await core.seekKlog(access, { since: Date.parse('2026-12-25T04:40:30Z') }, options);
  const requests = small('"HTTP" verb="GET" URI="/api/v1/pods" latency="2ms" userAgent="k/1" resp=500');
  const lines = text.split('\n');
  const rows = lines.map((log) => ({ log: `${log}\n`, kubernetes: { pod_name: 'api-0' } }));
  const refusedAt = (minute) =>
    `E0412 10:0${minute}:00.000001       1 a.go:1] dial tcp 127.0.0.1:2379: connect: connection refused\n`;
  const refusals = core.parseKlog([0, 1, 2, 3, 4].map(refusedAt).join('')).map((entry) => ({ log: 'a', entry }));
  const lineParser = core.createLineParser();
  return {
    records: core.run(entries, core.summary()).records,
    start: core.toIsoString(entries.find(core.isRecord).timestamp).slice(0, 16),
    stalls: (await core.runAsync(stream(), apiserver.stalls())).episodes.length,
    lines: [
      core.run(core.parseKlogLines(lines), records),
      await core.runAsync(core.parseKlogLineStream(lines), records),
      core.run([...lines.flatMap((line) => lineParser.push(line)), ...lineParser.end()], records),
    ],
    exported: [core.run(core.parseKlogExport(JSON.stringify(rows)), records), core.toLogLine(rows[0]).pod],
    errors: core.parseKlog(bytes, { where: ({ severity }) => severity === 'error' }).length,
    ranges: [ranges.length > 1, ranges.map(recordsIn).reduce((a, b) => a + b), sought.end === bytes.length],
    merged: merged.map(({ key, count }) => [key, count === entries.length]),
    crashes: core
      .run(core.parseKlog('panic: boom\n\ngoroutine 1 [running]:\nmain.run()\n\t/a.go:1 +0x1\n'), cluster.crashes())
      .map(({ kind, message }) => [kind, message]),
    requests: core.run(requests, apiserver.httpRequests('resource')).map(({ key, failed }) => [key, failed]),
    cause: core.errorCause(small('"Failed" err="dial tcp 10.0.0.1:443: connect: connection refused"')[0]),
    last: core.run([1, 2, 3], core.takeLast(2)),
    problem: core.run(refusals, triage.triage()).problems[0].title,
    goValue: go.parseGoValue('&{Name:web Ports:[80]}'),
  };
}

/** What each way of reading a file gives. */
export async function readFiles({ core, node, triage }) {
  const { problems } = await core.runAsync(node.readLogs('test/fixtures/outages/etcd-down'), triage.triage());
  const log = await node.openLog('api.log');
  const ranges = await core.splitKlog(log, 50_000);
  await log.close();
  for await (const { entries } of node.followLog('api.log')) {
    return {
      title: problems[0].title,
      followed: entries.find(core.isRecord).raw.slice(0, 5),
      ranges: ranges.length > 1,
    };
  }
}

/** Throws unless the parser agrees with the generators. Returns the one record that a failure shrinks to. */
export function tryGenerators({ core, generators: { klogLog, klogRecord, klogText }, fc }, runs) {
  const answers = (records) =>
    JSON.stringify(records.map(({ severity, source, message, fields }) => [severity, source, message, fields]));
  const holds = (arbitrary, test) => fc.check(fc.property(arbitrary, test), { seed: 1, ...runs });
  const failure = [
    holds(klogLog(), ({ text, records }) => answers(core.parseKlog(text)) === answers(records)),
    holds(klogRecord(), (record) => answers(core.parseKlog(record.raw)) === answers([record])),
    holds(
      klogText({ damaged: true }),
      (text) => core.parseKlog(text).reduce((sum, { raw }) => sum + raw.length, 0) === text.length,
    ),
  ].find(({ failed }) => failed);
  if (failure) throw new Error(fc.defaultReportMessage(failure));
  const [{ records }] = holds(klogLog(), ({ records }) =>
    records.every(({ severity }) => severity !== 'fatal'),
  ).counterexample;
  return records.map(({ severity }) => severity);
}
