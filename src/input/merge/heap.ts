/** A binary heap whose first item is the least. */
export class Heap<Item> {
  private readonly items: Item[] = [];

  constructor(private readonly precedes: (a: Item, b: Item) => boolean) {}

  add(item: Item): void {
    let index = this.items.length;
    while (index > 0) {
      const parentIndex = (index - 1) >> 1;
      const parent = this.items[parentIndex] as Item;
      if (!this.precedes(item, parent)) break;
      this.items[index] = parent;
      index = parentIndex;
    }
    this.items[index] = item;
  }

  takeFirst(): Item | undefined {
    const [first] = this.items;
    const last = this.items.pop();
    if (last !== undefined && this.items.length > 0) this.sinkFromTop(last);
    return first;
  }

  private sinkFromTop(item: Item): void {
    const { items } = this;
    let index = 0;
    for (let child = 1; child < items.length; child = 2 * index + 1) {
      if (child + 1 < items.length && this.precedes(items[child + 1] as Item, items[child] as Item)) child++;
      if (!this.precedes(items[child] as Item, item)) break;
      items[index] = items[child] as Item;
      index = child;
    }
    items[index] = item;
  }
}
