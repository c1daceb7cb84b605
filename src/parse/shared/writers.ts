import { detachString } from '../../support/strings.js';
import { Writer } from './state.js';

/** When there are this many writers, the half that has been silent for longest is forgotten. */
const MAX_WRITERS = 10_000;
const MAX_NAME_LENGTH = 1024;

/** The writers of one input. */
export class Writers {
  /** Who wrote a line from which no envelope has come off. */
  readonly root = new Writer(0, '');
  private byKey = new Map<string, Writer>();
  private count = 0;
  private useCount = 0;

  /** The writer that an envelope names on a line of the outer one, if it is known. */
  find(outer: Writer, name: string): Writer | undefined {
    if (name === '') return outer;
    // Most lines come from the same writer as the line before, which saves a lookup in the map.
    const inner = outer.lastInner?.name === name ? outer.lastInner : this.byKey.get(keyOf(outer, name));
    if (inner !== undefined) this.use(outer, inner);
    return inner;
  }

  get(outer: Writer, name: string): Writer {
    return this.find(outer, name) ?? this.create(outer, name);
  }

  private create(outer: Writer, name: string): Writer {
    if (this.byKey.size === MAX_WRITERS) this.forgetSilentHalf();
    const inner = new Writer(++this.count, detachString(name.slice(0, MAX_NAME_LENGTH)), outer);
    this.byKey.set(keyOf(outer, inner.name), inner);
    this.use(outer, inner);
    return inner;
  }

  private use(outer: Writer, inner: Writer): void {
    outer.lastInner = inner;
    inner.lastUse = ++this.useCount;
  }

  private forgetSilentHalf(): void {
    const latestFirst = [...this.byKey].sort(([, a], [, b]) => b.lastUse - a.lastUse);
    for (const [, writer] of latestFirst) writer.lastInner = null;
    this.byKey = new Map(latestFirst.slice(0, MAX_WRITERS / 2));
  }
}

function keyOf({ id }: Writer, name: string): string {
  return `${id} ${name.slice(0, MAX_NAME_LENGTH)}`;
}
