import { emptyTree, entriesOf, update, type Change, type Key, type Tree } from './tree.js';

/** A map that remembers the order in which its keys first came. */
export interface OrderedMap<Value> {
  readonly size: number;
  readonly slots: Tree<{ readonly position: number; readonly value: Value }>;
}

export function emptyOrderedMap<Value>(): OrderedMap<Value> {
  return { size: 0, slots: emptyTree() };
}

export function updateInOrder<Value>(
  map: OrderedMap<Value>,
  key: Key,
  change: Change<Value>,
  isOwned: boolean,
): OrderedMap<Value> {
  let { size } = map;
  const slots = update(
    map.slots,
    key,
    (isNew, old) =>
      isNew
        ? { position: size++, value: change(true, undefined) }
        : { position: old.position, value: change(false, old.value) },
    isOwned,
  );
  return { size, slots };
}

export function entriesInOrder<Value>({ slots }: OrderedMap<Value>): [Key, Value][] {
  return entriesOf(slots)
    .sort(([, a], [, b]) => a.position - b.position)
    .map(([key, { value }]) => [key, value]);
}

export function valuesInOrder<Value>(map: OrderedMap<Value>): Value[] {
  return entriesInOrder(map).map(([, value]) => value);
}

export function filterInOrder<Value>(map: OrderedMap<Value>, test: (value: Value) => boolean): OrderedMap<Value> {
  return entriesInOrder(map)
    .filter(([, value]) => test(value))
    .reduce((kept, [key, value]) => updateInOrder(kept, key, () => value, true), emptyOrderedMap<Value>());
}

/** Joins two maps. `merge` is called for every value of `later`, with the earlier value for its key if there is one. */
export function unionInOrder<Value>(
  earlier: OrderedMap<Value>,
  later: OrderedMap<Value>,
  merge: (earlier: Value | undefined, later: Value) => Value,
): OrderedMap<Value> {
  return entriesInOrder(later).reduce(
    (joined, [key, value]) => updateInOrder(joined, key, (_, old) => merge(old, value), false),
    earlier,
  );
}
