import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { statSync, symlinkSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { followLog } from '../../../src/node/index.js';
import { HEADER, lines } from '../../helpers.js';
import { cri } from '../../properties/wrappers.js';
import { followFor, logged, newLog, OPTIONS, outline, startFollowing } from './follow.js';

function gzip(path) {
  writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)));
  rmSync(path);
}

/** Files that a test writes in a row may share their mtime, so this moves one's on. */
function writeLater(path, text, seconds) {
  writeFileSync(path, text);
  const time = new Date(Date.now() + seconds * 1000);
  utimesSync(path, time, time);
}

/** Each moves the file away for the `turn`th time, from 1. */
const ROTATORS = {
  kubelet(path, turn) {
    if (turn > 1) gzip(`${path}.20260412-08000${turn - 1}`);
    renameSync(path, `${path}.20260412-08000${turn}`);
  },
  logrotate(path, turn) {
    for (let age = turn - 1; age > 0; age--) renameSync(`${path}.${age}`, `${path}.${age + 1}`);
    renameSync(path, `${path}.1`);
  },
  'logrotate with compress'(path, turn) {
    for (let age = turn - 1; age > 0; age--) renameSync(`${path}.${age}.gz`, `${path}.${age + 1}.gz`);
    renameSync(path, `${path}.1`);
    gzip(`${path}.1`);
  },
  'logrotate with dateext': (path, turn) => renameSync(path, `${path}-2026041${turn}`),
  'kube-apiserver': (path, turn) => renameSync(path, path.replace(/\.log$/, `-2026-04-12T08-00-0${turn}.000.log`)),
  'logrotate with extension'(path, turn) {
    const aged = (age) => path.replace(/log$/, `${age}.log`);
    for (let age = turn - 1; age > 0; age--) renameSync(aged(age), aged(age + 1));
    renameSync(path, aged(1));
  },
  'logrotate with olddir and dateext'(path, turn) {
    mkdirSync(join(dirname(path), 'old'), { recursive: true });
    renameSync(path, join(dirname(path), `old/a.log-2026041${turn}`));
  },
  'a counter that rises before the extension, with gzip'(path, turn) {
    const rotated = path.replace(/log$/, `${turn}.log`);
    const { mtime } = statSync(path);
    renameSync(path, rotated);
    gzip(rotated);
    utimesSync(`${rotated}.gz`, mtime, mtime);
  },
  'a counter that rises': (path, turn) => renameSync(path, `${path}.${turn}`),
};

describe.each(['while it is followed', 'while nobody follows'])('%s', (when) => {
  const isLive = when === 'while it is followed';

  /** Follows up to the file's end, lets `change` act, and takes the next entries. */
  async function entriesAfter(path, count, change) {
    const follower = startFollowing(path);
    await follower.take(1);
    if (!isLive) await follower.stop();
    change();
    return (isLive ? follower : startFollowing(path, { from: follower.position })).take(count);
  }

  test.each(Object.entries(ROTATORS))('three more rotations by %s lose and repeat nothing', async (_, rotate) => {
    const path = newLog(logged('before'));
    rotate(path, 1);
    writeLater(path, logged('one'), 1);
    const entries = await entriesAfter(path, 4, () => {
      writeLater(path, logged('one', 'rest'), 1);
      for (const turn of [2, 3, 4]) {
        rotate(path, turn);
        writeLater(path, logged(`file ${turn}`), turn);
      }
      writeLater(path.replace(/\.log$/, '-1.log'), logged('another log'), 3);
    });
    expect(outline(entries)).toEqual(['rest', 'file 2', 'file 3', 'file 4']);
    expect(entries.map(({ lineNumber }) => lineNumber)).toEqual([2, 1, 1, 1]);
    expect(entries.map(({ offset }) => offset)).toEqual([logged('one').length, 0, 0, 0]);
  });

  test('a file that is renamed to any name is finished, but others may have followed it', async () => {
    const path = newLog(logged('one'));
    const entries = await entriesAfter(path, 3, () => {
      appendFileSync(path, `${HEADER}cut sho`);
      renameSync(path, path.replace(/a\.log$/, 'old'));
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['cut sho', 'lines-missed', 'new']);
  });

  test('a line in parts goes on in the next file', async () => {
    const path = newLog(lines(cri(`${HEADER}"one"`), cri(`${HEADER}"first `, 'P')));
    const entries = await entriesAfter(path, 2, () => {
      ROTATORS.kubelet(path, 1);
      writeFileSync(path, lines(cri('half"'), cri(`${HEADER}"new"`)));
    });
    expect(entries).toMatchObject([
      { message: 'first half', lineNumber: 2 },
      { message: 'new', lineNumber: 2, offset: lines(cri('half"')).length },
    ]);
  });

  test('a link leads to the rotated files', async () => {
    const [path, link] = [newLog(logged('one'), '0.log'), newLog()];
    symlinkSync(path, link);
    const entries = await entriesAfter(link, 2, () => {
      for (const turn of [1, 2]) {
        ROTATORS.kubelet(path, turn);
        writeFileSync(path, logged(`file ${turn}`));
      }
    });
    expect(outline(entries)).toEqual(['file 1', 'file 2']);
  });

  test('a file that is being gzipped is read once', async () => {
    const path = newLog(logged('one'));
    const entries = await entriesAfter(path, 2, () => {
      renameSync(path, `${path}.2`);
      writeLater(`${path}.1`, logged('between'), 1);
      writeFileSync(`${path}.1.gz`, gzipSync(logged('between')).subarray(0, 20));
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['between', 'new']);
  });

  test('a damaged gzip file gives lines-missed', async () => {
    const path = newLog(logged('one'));
    const entries = await entriesAfter(path, 2, () => {
      renameSync(path, `${path}.2`);
      writeFileSync(`${path}.1.gz`, 'not gzip');
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['lines-missed', 'new']);
  });

  test('rotated files that have been removed give lines-missed, and those that are left are read', async () => {
    const path = newLog(logged('one'));
    const entries = await entriesAfter(path, 3, () => {
      rmSync(path);
      writeLater(`${path}.1`, logged('left'), 1);
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['lines-missed', 'left', 'new']);
  });

  test.each([
    ['removed and made again', (path) => rmSync(path), 'new'],
    ['truncated', (path) => truncateSync(path), ''],
    ['truncated and has grown past its old size', (path) => truncateSync(path), 'new, and longer'],
  ])('a file that is %s starts again', async (_, clear, message) => {
    const path = newLog(logged('one'));
    writeLater(`${path}.1`, logged('older'), -60);
    const entries = await entriesAfter(path, 2, () => {
      clear(path);
      appendFileSync(path, logged(message));
    });
    expect(outline(entries)).toEqual(['lines-missed', message]);
    expect(entries.at(-1)).toMatchObject({ lineNumber: 1, offset: 0 });
  });

  test('the record behind the NUL bytes of a writer without O_APPEND is a record, at its place in the file', async () => {
    const path = newLog(logged('one'));
    const entries = await entriesAfter(path, 2, () => writeFileSync(path, '\0'.repeat(200_000) + logged('new')));
    expect(entries.at(-1)).toMatchObject({ kind: 'record', raw: logged('new'), offset: 200_000, lineNumber: 1 });
  });

  test('a truncated file that has grown back with the same first kilobytes starts again', async () => {
    const banner = 'b'.repeat(2000);
    const path = newLog(logged(banner, 'one'));
    const entries = await entriesAfter(path, 4, () => writeFileSync(path, logged(banner, 'two', 'three')));
    expect(outline(entries)).toEqual(['lines-missed', banner, 'two', 'three']);
  });

  test('a file that is removed is not replaced by an older one that was gzipped later', async () => {
    const path = newLog(logged('one'));
    writeFileSync(`${path}.20260412-080001`, logged('older'));
    const entries = await entriesAfter(path, 2, () => {
      rmSync(`${path}.20260412-080001`);
      writeLater(`${path}.20260412-080001.gz`, gzipSync(logged('older')), 5);
      rmSync(path);
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['lines-missed', 'new']);
  });

  test('a rotated file under another kind of name gives lines-missed', async () => {
    const path = newLog(logged('one'));
    const entries = await entriesAfter(path, 2, () => {
      renameSync(path, `${path}.1`);
      writeLater(`${path}-20260412`, logged('between'), 1);
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['lines-missed', 'new']);
  });

  test("copytruncate's copy has the lines that were not read", async () => {
    const path = newLog(logged('one', 'rest').slice(0, -5));
    const entries = await entriesAfter(path, 3, () => {
      appendFileSync(path, logged('rest').slice(-5));
      copyFileSync(path, `${path}.1`);
      writeFileSync(path, logged('new'));
    });
    expect(outline(entries)).toEqual(['rest', 'lines-missed', 'new']);
  });
});

test('truncation gives lines-missed if the follower was behind', async () => {
  const path = newLog(logged('x'.repeat(128 - logged('').length)).repeat(2000));
  const follower = startFollowing(path);
  await follower.take(1);
  writeFileSync(path, logged('new'));
  expect(outline(await follower.take(2))).toEqual(['lines-missed', 'new']);
});

test('a new file that starts as the old one did is not taken for it', async () => {
  const path = newLog(lines('banner'));
  const { position } = await followFor(path, 1);
  writeFileSync(`${path}.new`, lines('banner', 'next'));
  renameSync(`${path}.new`, path);
  expect(outline((await followFor(path, 3, { from: position })).entries)).toEqual(['lines-missed', 'banner', 'next']);
});

test('a copy that is read before its original is truncated goes on in the original', async () => {
  const path = newLog(logged('one'));
  const { position } = await followFor(path, 1);
  copyFileSync(path, `${path}.2`);
  writeFileSync(path, logged('two'));
  copyFileSync(path, `${path}.1`);
  appendFileSync(path, logged('three'));
  expect(outline((await followFor(path, 3, { from: position })).entries)).toEqual(['lines-missed', 'two', 'three']);
});

test('a file that was created long after the one before it was rotated gives lines-missed', async (context) => {
  const path = newLog(logged('one'));
  context.skip(statSync(path).birthtimeMs === 0, 'The file system keeps no time of creation.');
  const { position } = await followFor(path, 1);
  ROTATORS.kubelet(path, 1);
  await sleep(5200);
  writeFileSync(path, logged('new'));
  expect(outline((await followFor(path, 2, { from: position })).entries)).toEqual(['lines-missed', 'new']);
});

test('with `where`, an empty batch carries the position into the next file', async () => {
  const path = newLog(logged('one'));
  const batches = followLog(path, { ...OPTIONS, where: () => false });
  await batches.next();
  renameSync(path, `${path}.1`);
  writeFileSync(path, logged('left out'));
  const { entries, position } = (await batches.next()).value;
  await batches.return();
  rmSync(`${path}.1`);
  appendFileSync(path, logged('new'));
  expect([entries, outline((await followFor(path, 1, { from: position })).entries)]).toEqual([[], ['new']]);
});

test('lines-missed comes once', async () => {
  const path = newLog(logged('one'));
  const { position } = await followFor(path, 1);
  writeFileSync(path, logged('new'));
  const notice = await followFor(path, 1, { from: position });
  expect(outline(notice.entries)).toEqual(['lines-missed']);
  expect(outline((await followFor(path, 1, { from: notice.position })).entries)).toEqual(['new']);
});

test('the old file is followed for as long as the new one is empty', async () => {
  const path = newLog(logged('one'));
  const follower = startFollowing(path);
  await follower.take(1);
  renameSync(path, `${path}.1`);
  writeFileSync(path, '');
  const taken = follower.take(2);
  await sleep(50);
  appendFileSync(`${path}.1`, logged('late'));
  appendFileSync(path, logged('new'));
  expect(outline(await taken)).toEqual(['late', 'new']);
});

test('a position inside a large gzipped file can be resumed', async () => {
  const messages = Array.from({ length: 8000 }, (_, index) => `record ${index}`);
  const path = newLog(logged(...messages));
  const entries = [];
  for (let from; entries.length <= messages.length;) {
    const seen = await followFor(path, 1, { from });
    entries.push(...seen.entries);
    from = seen.position;
    if (existsSync(`${path}.1.gz`)) continue;
    ROTATORS['logrotate with compress'](path, 1);
    writeFileSync(path, logged('new'));
  }
  expect(outline(entries)).toEqual([...messages, 'new']);
});
