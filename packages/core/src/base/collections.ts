import { isDeepStrictEqual } from 'node:util';

/** Compares by code unit, so that output is the same in every locale. */
export function compareStrings(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function sortBy<T>(items: Iterable<T>, getKey: (item: T) => string): T[] {
  return [...items].sort((a, b) => compareStrings(getKey(a), getKey(b)));
}

/** Returns the first item for each key. */
export function selectFirstPerKey<T>(items: Iterable<T>, getKey: (item: T) => unknown): T[] {
  return [...Map.groupBy(items, getKey).values()].map(([first]) => first);
}

/** Creates a record with sorted keys, for output that must not depend on input order. */
export function createSortedRecord<T>(entries: Iterable<readonly [string, T]>): Record<string, T> {
  return Object.fromEntries(sortBy(entries, ([key]) => key));
}

/** Reads only an own property, because a skill or a package may be named `constructor`. */
export function getOwnProperty<T>(
  record: Readonly<Record<string, T>> | undefined,
  key: string,
): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function getField(value: unknown, key: string): unknown {
  return isRecord(value) ? value[key] : undefined;
}

export function getStringField(value: unknown, key: string): string | undefined {
  const fieldValue = getField(value, key);
  return typeof fieldValue === 'string' ? fieldValue : undefined;
}

/** Compares the JSON representations of `a` and `b`, ignoring key order. */
export function isJsonEqual(a: unknown, b: unknown): boolean {
  const [left, right] = [JSON.stringify(a ?? null), JSON.stringify(b ?? null)];
  return left === right || isDeepStrictEqual(JSON.parse(left), JSON.parse(right));
}

/** Returns a function that calls `compute` once per key and caches the result. */
export function memoize<T, K = void>(compute: (key: K) => T): (key: K) => T {
  const cache = new Map<K, T>();
  return (key) => cache.getOrInsertComputed(key, compute);
}

/** Returns the whitespace-separated words of `text`. */
export function parseWordSet(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

/** Caches the result of `compute` for each key, for the lifetime of that key. */
export function memoizeByObject<Key extends object, Value>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => cache.getOrInsertComputed(key, compute);
}

/** Maps each item's `key` property to the item. The last item with a given value wins. */
export function indexBy<T, K extends keyof T>(items: readonly T[], key: K) {
  return new Map(items.map((item) => [item[key], item]));
}
