import type { Draft } from './draft.js';

/**
 * The open record of each source. Lines mostly come from the same source as the one before, which is spared
 * the map.
 */
export class OpenRecords {
  private readonly others = new Map<string, Draft>();
  private source = '';
  private record: Draft | null = null;

  get(source: string): Draft | null {
    if (source === this.source) return this.record;
    return this.others.size === 0 ? null : (this.others.get(source) ?? null);
  }

  open(record: Draft): void {
    const { source } = record.first;
    if (source !== this.source) {
      if (this.record !== null) this.others.set(this.source, this.record);
      this.source = source;
    }
    this.record = record;
  }

  close(record: Draft): void {
    if (record === this.record) this.record = null;
    else this.others.delete(record.first.source);
  }
}
