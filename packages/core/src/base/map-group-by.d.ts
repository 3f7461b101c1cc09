interface MapConstructor {
  /** Narrows the standard signature: no group is empty. */
  groupBy<K, T>(items: Iterable<T>, getKey: (item: T, index: number) => K): Map<K, [T, ...T[]]>;
}
