// A log shipper as the docs describe one: it stores a batch, and then its position.
//   node shipper.mjs LOG OUTPUT POSITION
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import process from 'node:process';
import { setTimeout as sleep } from 'node:timers/promises';
import { followLog } from 'klog-parser/node';

const [log, output, store] = process.argv.slice(2);
const from = existsSync(store) ? JSON.parse(readFileSync(store, 'utf8')) : 'start';
process.stdout.write('started\n');
for await (const { entries, position } of followLog(log, { from, flushAfterMs: 5 })) {
  const batch = entries.map(({ message, fields, diagnostics }) => ({ message, fields, diagnostics }));
  // A line of its own, since the last may have been cut by the kill.
  appendFileSync(output, `\n${JSON.stringify({ pid: process.pid, batch })}`);
  // Leaves time to be killed with a batch in hand.
  await sleep(3);
  writeFileSync(`${store}.tmp`, JSON.stringify(position));
  renameSync(`${store}.tmp`, store);
}
