import type { KlogEntry } from '../model/entry.js';
import { EntryBuilder } from './assemble/builder.js';
import type { Settings } from './options.js';
import { createPipeline, type Pipeline } from './pipeline.js';

/** The stages that turn one kind of input into lines. */
export interface Feeder<Input> {
  push(input: Input): void;
  /** Called before entries are taken. The feeder must pass on every complete line that it still holds. */
  drain?(): void;
  /** No more input follows. */
  end(): void;
}

type OpenFeeder<Input> = (pipeline: Pipeline, settings: Settings) => Feeder<Input>;

export interface PushParser<Input> {
  readonly push: (input: Input) => KlogEntry[];
  readonly flush: () => KlogEntry[];
  /** As `flush`, but only for the entries that have got no line since this was last called. */
  readonly flushIdle: () => KlogEntry[];
  readonly end: () => KlogEntry[];
}

export function createPushParser<Input>(openFeeder: OpenFeeder<Input>, settings: Settings): PushParser<Input> {
  const builder = new EntryBuilder(settings, false);
  const pipeline = createPipeline(settings, builder);
  const feeder = openFeeder(pipeline, settings);
  let hasEnded = false;
  let lineCountAtIdleFlush = 0;
  return {
    push(input) {
      if (hasEnded) throw new Error('push was called after end. Create a new parser for more input.');
      feeder.push(input);
      feeder.drain?.();
      pipeline.queue.pause();
      return builder.take();
    },
    flush() {
      pipeline.queue.flush();
      return builder.take();
    },
    flushIdle() {
      pipeline.queue.flush(lineCountAtIdleFlush);
      pipeline.queue.pause();
      lineCountAtIdleFlush = pipeline.queue.lineCount;
      return builder.take();
    },
    end() {
      if (!hasEnded) feeder.end();
      hasEnded = true;
      pipeline.queue.end();
      return builder.take();
    },
  };
}

/** Runs the same stages over a whole log, which lets later evidence date earlier records. */
export function parseWhole<Input>(
  openFeeder: OpenFeeder<Input>,
  inputs: Iterable<Input>,
  settings: Settings,
): KlogEntry[] {
  const builder = new EntryBuilder(settings, true);
  const pipeline = createPipeline(settings, builder);
  const feeder = openFeeder(pipeline, settings);
  for (const input of inputs) feeder.push(input);
  feeder.end();
  pipeline.queue.end();
  return builder.take();
}
