import { Framer } from './frame/framer.js';
import type { Settings } from './options.js';
import type { DraftSink } from './shared/draft.js';
import type { LineSink } from './shared/line.js';
import { DraftQueue } from './shared/queue.js';
import type { Writer } from './shared/state.js';
import { Writers } from './shared/writers.js';
import { Unwrapper } from './unwrap/unwrapper.js';

/** The stages between a splitter and whatever takes the drafts. */
export interface Pipeline {
  /** A splitter sends its lines here. They belong to the `root` writer until an envelope names another. */
  readonly lines: LineSink;
  readonly root: Writer;
  readonly queue: Pick<DraftQueue, 'pause' | 'flush' | 'lineCount' | 'end' | 'oldestLine'>;
}

/** Lines are unwrapped, then framed, and leave the queue in order as drafts. */
export function createPipeline(settings: Settings, drafts: DraftSink): Pipeline {
  const writers = new Writers();
  const queue = new DraftQueue(drafts, settings.maxEntryLength);
  const lines = new Unwrapper(new Framer(settings, queue), settings, writers, queue);
  return { lines, root: writers.root, queue };
}
