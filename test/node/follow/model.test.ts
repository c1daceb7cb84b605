import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followLog } from '../../../src/node/index.js';
import { HEADER } from '../../helpers.js';
import { newLog, OPTIONS } from './follow.js';

const stamp = (turn) => `20260412-${String(turn).padStart(6, '0')}`;

/** How each scheme names the file that it rotated at `turn`, when `age` files are as new or newer. */
const NAMES = {
  logrotate: (path, turn, age) => `${path}.${age}`,
  'logrotate with extension': (path, turn, age) => path.replace(/log$/, `${age}.log`),
  'logrotate with olddir': (path, turn, age) => join(dirname(path), 'old', `${basename(path)}.${age}`),
  'a folder elsewhere': (path, turn, age) => join(dirname(path), 'far/away', `${basename(path)}.${age}`),
  kubelet: (path, turn) => `${path}.${stamp(turn)}`,
  'kube-apiserver': (path, turn) => path.replace(/\.log$/, `-${stamp(turn)}.log`),
  'names without order': (path, turn) => join(dirname(path), `saved-${(turn * 7) % 31}x${turn}`),
  'klog with --log_dir': (path, turn) => join(dirname(path), `prog.node-1.root.log.INFO.${stamp(turn)}.1`),
};
const UNKNOWN_SCHEMES = ['a folder elsewhere', 'names without order'];

/** A writer and its rotation, on real files. Records are numbered from 0. */
class RotatedLog {
  count = 0;
  /** Whether anything has happened after which a follower may be unable to show that it has missed nothing. */
  mayHaveGap;
  /** The number of the first record that was written to the file at the path. */
  firstInFile = 0;
  private readonly isLink;
  private turn = 0;
  private offset = 0;
  private unwritten = Buffer.alloc(0);
  private rotated = [];
  private readonly handles = [];

  constructor(
    private readonly path,
    private readonly setup,
  ) {
    this.mayHaveGap = UNKNOWN_SCHEMES.includes(setup.scheme) || setup.reusesInodes;
    this.isLink = setup.scheme === 'klog with --log_dir';
    for (const folder of ['old', 'far/away']) fs.mkdirSync(join(dirname(path), folder), { recursive: true });
    this.create();
  }

  /** Leaves the last `heldBytes` for the next write. */
  write(count, padding = 0, heldBytes = 0) {
    let text = '';
    for (let left = count; left > 0; left--)
      text += `${HEADER}"größe" n=${this.count++} pad="${'.'.repeat(padding)}"\n`;
    const bytes = Buffer.concat([this.unwritten, Buffer.from(text)]);
    this.unwritten = bytes.subarray(bytes.length - heldBytes);
    this.offset += fs.writeSync(this.handles.at(-1), bytes, 0, bytes.length - heldBytes, this.offset);
  }

  rotate(linesLostInCopying) {
    const { path, setup, rotated } = this;
    this.write(0);
    for (const file of rotated) this.move(file, this.nameOf(file.turn, this.turn + 1) + file.extension);
    const newest = { turn: this.turn, extension: '', path: this.nameOf(this.turn, ++this.turn) };
    rotated.push(newest);
    if (setup.copies && !this.isLink) {
      fs.copyFileSync(path, newest.path);
      this.write(linesLostInCopying);
      this.truncate();
    } else {
      // klog writes to the old file just before it moves the link.
      if (this.isLink) fs.chmodSync(path, 0o644);
      else fs.renameSync(path, newest.path);
      this.create();
    }
    const due = setup.gzipsAtAge === null ? undefined : rotated.at(-setup.gzipsAtAge);
    if (due?.extension === '') {
      fs.writeFileSync(`${due.path}.gz`, gzipSync(fs.readFileSync(due.path)));
      fs.rmSync(due.path);
      Object.assign(due, { extension: '.gz', path: `${due.path}.gz` });
    }
  }

  truncate() {
    this.write(0);
    fs.truncateSync(this.path);
    if (this.setup.appends) this.offset = 0;
    this.mayHaveGap = true;
  }

  /** Only a counter shows that a file is missing from between two others, so dated files go oldest first. */
  removeRotated(choice) {
    const index = this.setup.scheme.startsWith('logrotate') ? choice % this.rotated.length : 0;
    for (const { path } of this.rotated.splice(index, 1)) fs.rmSync(path);
    this.mayHaveGap = true;
  }

  close() {
    for (const handle of this.handles.splice(0)) fs.closeSync(handle);
  }

  private create() {
    // A file that is open keeps its inode from being used again.
    if (this.setup.reusesInodes) this.close();
    const target = this.isLink ? this.nameOf(this.turn, this.turn) : this.path;
    this.handles.push(fs.openSync(target, 'w'));
    [this.offset, this.firstInFile] = [0, this.count];
    if (!this.isLink) return;
    fs.rmSync(this.path, { force: true });
    fs.symlinkSync(basename(target), this.path);
  }

  private nameOf(turn, now) {
    return NAMES[this.setup.scheme](this.path, turn, now - turn);
  }

  private move(file, path) {
    if (path !== file.path) fs.renameSync(file.path, path);
    file.path = path;
  }
}

/** A consumer that stores each batch and its position. */
class Consumer {
  /** Each record's number, and each other entry's diagnostic or text. */
  readonly seen = [];
  private batches = null;
  private pending = null;
  private from = undefined;

  constructor(private readonly path) {}

  /** Asks for a batch, and lets the follower work while the files change. */
  ask() {
    this.batches ??= followLog(this.path, { ...OPTIONS, from: this.from });
    this.pending ??= this.batches.next().then(({ value }) => {
      this.pending = null;
      if (value === undefined) return;
      this.seen.push(...value.entries.map(({ fields, diagnostics, raw }) => fields.n ?? diagnostics[0]?.code ?? raw));
      this.from = JSON.parse(JSON.stringify(value.position));
    });
    return this.pending;
  }

  async readUpTo(number) {
    while (!this.seen.includes(number)) await this.ask();
  }

  async stop() {
    await Promise.all([this.batches?.return(), this.pending]);
    this.batches = null;
  }
}

const STEPS = {
  write: (log, _, choice) => log.write(1 + (choice % 3)),
  'write half a line': (log, _, choice) => log.write(1, 0, 1 + (choice % 50)),
  'write more than one read takes': (log) => log.write(40, 2000),
  rotate: (log, _, choice) => log.rotate(choice % 2),
  'write and rotate': (log, _, choice) => (log.write(1), log.rotate(choice % 2)),
  'remove a rotated file': (log, _, choice) => log.removeRotated(choice),
  stop: (_, consumer) => consumer.stop(),
  'read one batch': (log, consumer) => (log.write(1), consumer.ask()),
  'read all': (log, consumer) => (log.write(1), consumer.readUpTo(log.count - 1)),
  async 'read meanwhile'(_, consumer, choice) {
    void consumer.ask();
    for (let turns = choice; turns > 0; turns--) await yieldTurn();
  },
  // A file that is filled and truncated before any follower has opened it leaves no trace, so this one is read first.
  async 'write and truncate'(log, consumer, choice) {
    if (!consumer.seen.some((each) => each >= log.firstInFile)) await STEPS['read all'](log, consumer);
    if (choice % 2 === 0) await consumer.stop();
    log.write(choice % 3);
    log.truncate();
  },
};

const setups = fc.record({
  scheme: fc.constantFrom(...Object.keys(NAMES)),
  copies: fc.constantFrom(false, false, true),
  gzipsAtAge: fc.constantFrom(null, 1, 2),
  appends: fc.boolean(),
  reusesInodes: fc.constantFrom(false, false, true),
});
const names = fc.constantFrom(...Object.keys(STEPS), 'write and rotate', 'write and rotate', 'stop', 'read one batch');
const steps = fc.array(fc.tuple(names, fc.nat(100)), { maxLength: 16, size: 'max' });

test('whatever happens to the files, each record comes once and in order, or lines-missed stands in its place', () =>
  fc.assert(
    fc.asyncProperty(setups, steps, async (setup, steps) => {
      const path = newLog();
      const [log, consumer] = [new RotatedLog(path, setup), new Consumer(path)];
      try {
        for (const [name, choice] of [['read all'], ...steps, ['read all']]) await STEPS[name](log, consumer, choice);
      } finally {
        await consumer.stop();
        log.close();
      }

      let [due, isExcused] = [0, false];
      for (const each of consumer.seen) {
        const isRight = each === 'lines-missed' ? log.mayHaveGap : each === due || (isExcused && each > due);
        expect(isRight, `${each} came when ${due} was due, in ${consumer.seen}`).toBe(true);
        isExcused = each === 'lines-missed';
        if (!isExcused) due = each + 1;
      }
    }),
    { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 2) },
  ));
