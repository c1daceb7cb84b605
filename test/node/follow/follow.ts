import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { followLog } from '../../../src/node/index.js';
import { HEADER } from '../../helpers.js';

export const OPTIONS = { year: 2024, timeZone: 'UTC', flushAfterMs: 0 };

/** Structured records, which need no flush. */
export const logged = (...messages) => messages.map((message) => `${HEADER}"${message}"\n`).join('');

/** A log in a directory of its own; without content, only its path. */
export function newLog(content?, name = 'a.log') {
  const folder = mkdtempSync(join(tmpdir(), 'follow-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Each entry's message, or the code of its diagnostic. */
export const outline = (entries) => entries.map(({ message, diagnostics }) => diagnostics[0]?.code ?? message);

/** A follower that a test drives. Its `position` is the latest, as it comes back from storage. */
export function startFollowing(path, options = {}) {
  const batches = followLog(path, { ...OPTIONS, ...options });
  onTestFinished(() => batches.return());
  const follower = {
    position: undefined,
    stop: () => batches.return(),
    /** The entries of as many batches as it takes to have `count`. */
    async take(count) {
      const entries = [];
      while (entries.length < count) {
        const { value } = await batches.next();
        entries.push(...value.entries);
        follower.position = JSON.parse(JSON.stringify(value.position));
      }
      return entries;
    },
  };
  return follower;
}

/** Takes `count` entries, and stops. */
export async function followFor(path, count, options = {}) {
  const follower = startFollowing(path, options);
  const entries = await follower.take(count);
  await follower.stop();
  return { entries, position: follower.position };
}
