import { detachString } from '../../support/strings.js';

/**
 * A value by which inputs can be grouped or counted.
 *
 * @category Building reducers
 */
export type Key = string | number;

/**
 * A sorted map, stored as a B+tree of plain JSON. An update copies only the path to one key, so it costs O(log k) for
 * any k keys, and older versions of the map stay valid.
 */
export type Tree<Value> = Leaf<Value> | Branch<Value>;

interface Leaf<Value> {
  readonly keys: Key[];
  readonly values: Value[];
  readonly children: null;
}

interface Branch<Value> {
  /** `keys[i]` is the lowest key under `children[i + 1]`. */
  readonly keys: Key[];
  readonly values: null;
  readonly children: Tree<Value>[];
}

const MAX_KEYS = 32;

export function emptyTree<Value>(): Tree<Value> {
  return { keys: [], values: [], children: null };
}

/** Numbers come first, in ascending order. Strings follow, ordered by code unit. */
function isBefore(a: Key, b: Key): boolean {
  return typeof a === typeof b ? a < b : typeof a === 'number';
}

/** Sets the key's value to what `change` returns. `isOwned` allows changing the tree in place. */
export function update<Value>(tree: Tree<Value>, key: Key, change: Change<Value>, isOwned: boolean): Tree<Value> {
  const root = updateNode(tree, key, change, isOwned);
  if (root.keys.length <= MAX_KEYS) return root;
  const [middleKey, right] = splitOff(root);
  return { keys: [middleKey], values: null, children: [root, right] };
}

/** A value may itself be `undefined`, so whether the key is new is passed beside it. */
export type Change<Value> = (...old: [isNew: true, value: undefined] | [isNew: false, value: Value]) => Value;

export function valueOf<Value>(tree: Tree<Value>, key: Key): Value | undefined {
  const index = countUpTo(tree.keys, key);
  if (tree.children !== null) return valueOf(tree.children[index] ?? emptyTree(), key);
  return tree.keys[index - 1] === key ? tree.values[index - 1] : undefined;
}

/** Lists every key with its value, in key order. */
export function entriesOf<Value>(tree: Tree<Value>): [Key, Value][] {
  const entries: [Key, Value][] = [];
  function visit({ keys, values, children }: Tree<Value>): void {
    if (children !== null) children.forEach(visit);
    else keys.forEach((key, index) => entries.push([key, values[index] as Value]));
  }
  visit(tree);
  return entries;
}

/** Joins two trees, using `merge` where both have a key. */
export function union<Value>(
  earlier: Tree<Value>,
  later: Tree<Value>,
  merge: (earlier: Value, later: Value) => Value,
): Tree<Value> {
  let joined = earlier;
  for (const [key, value] of entriesOf(later)) {
    joined = update(joined, key, (isNew, old) => (isNew ? value : merge(old, value)), false);
  }
  return joined;
}

function updateNode<Value>(original: Tree<Value>, key: Key, change: Change<Value>, isOwned: boolean): Tree<Value> {
  const node = isOwned ? original : copyOf(original);
  const index = countUpTo(node.keys, key);
  if (node.children !== null) {
    const child = updateNode(node.children[index] ?? emptyTree<Value>(), key, change, isOwned);
    node.children[index] = child;
    if (child.keys.length > MAX_KEYS) {
      const [middleKey, right] = splitOff(child);
      node.keys.splice(index, 0, middleKey);
      node.children.splice(index + 1, 0, right);
    }
  } else if (index > 0 && node.keys[index - 1] === key) {
    const old = node.values[index - 1] as Value;
    node.values[index - 1] = change(false, old);
  } else {
    node.values.splice(index, 0, change(true, undefined));
    // Adding zero turns -0, which JSON does not keep, into 0.
    node.keys.splice(index, 0, typeof key === 'string' ? detachString(key) : key + 0);
  }
  return node;
}

function copyOf<Value>({ keys, values, children }: Tree<Value>): Tree<Value> {
  return children === null
    ? { keys: keys.slice(), values: values.slice(), children }
    : { keys: keys.slice(), values, children: children.slice() };
}

/** Counts the sorted keys that are equal to `key` or come before it. */
function countUpTo(keys: readonly Key[], key: Key): number {
  let low = 0;
  let high = keys.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(key, keys[middle] ?? key)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Moves the upper half of a node into a new one, and returns that with its lowest key. */
function splitOff<Value>(node: Tree<Value>): [Key, Tree<Value>] {
  const half = MAX_KEYS / 2;
  const keys = node.keys.splice(half);
  const lowest = keys[0] ?? '';
  if (node.children === null) return [lowest, { keys, values: node.values.splice(half), children: null }];
  return [lowest, { keys: keys.slice(1), values: null, children: node.children.splice(half + 1) }];
}
