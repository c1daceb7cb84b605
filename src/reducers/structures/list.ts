import { emptyTree, entriesOf, update, type Tree } from './tree.js';

/** A list that can grow without being copied. It is stored as a tree whose keys are the positions. */
export interface List<Item> {
  readonly length: number;
  readonly items: Tree<Item>;
}

export function emptyList<Item>(): List<Item> {
  return { length: 0, items: emptyTree() };
}

export function append<Item>({ length, items }: List<Item>, item: Item, isOwned: boolean): List<Item> {
  return { length: length + 1, items: update(items, length, () => item, isOwned) };
}

export function toArray<Item>(list: List<Item>): Item[] {
  return entriesOf(list.items).map(([, item]) => item);
}

export function toList<Item>(items: readonly Item[]): List<Item> {
  return items.reduce((list, item) => append(list, item, true), emptyList<Item>());
}
