/** What `make` gives for 0, 1, 2 and so on. `Array.from` takes several times as long, which shows in loops over pixels. */
export function listOf<T>(length: number, make: (index: number) => T): T[] {
  const list: T[] = [];
  for (let index = 0; index + 1 <= length; index++) list.push(make(index));
  return list;
}

/** The item with the lowest cost, or the first of several. None whose cost is `limit` or more. */
export function leastBy<T>(items: Iterable<T>, costOf: (item: T) => number, limit = Infinity): T | undefined {
  let best: T | undefined;
  let least = limit;
  for (const item of items) {
    const cost = costOf(item);
    if (cost < least) [best, least] = [item, cost];
  }
  return best;
}

/** The items with equal keys together, in the order in which the keys first come. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** Sorts by `placeOf`, and cuts wherever that jumps by more than `gap`. */
export function runsBy<T>(items: readonly T[], placeOf: (item: T) => number, gap: number): T[][] {
  const runs: T[][] = [];
  for (const item of items.toSorted((a, b) => placeOf(a) - placeOf(b))) {
    const run = runs.at(-1);
    if (run && placeOf(item) - placeOf(run.at(-1)!) <= gap) run.push(item);
    else runs.push([item]);
  }
  return runs;
}

/** Gathers the items that are linked, directly or through others. */
export function clustersOf<T>(items: readonly T[], isLinked: (a: T, b: T) => boolean): T[][] {
  const left = new Set(items);
  return items.flatMap((seed) => {
    if (!left.delete(seed)) return [];
    const cluster = [seed];
    for (const member of cluster)
      for (const other of left) if (isLinked(member, other) && left.delete(other)) cluster.push(other);
    return [cluster];
  });
}

export function commonest<T>(values: readonly T[]): T | undefined {
  return leastBy(
    groupBy(values, (value) => value),
    ({ length }) => -length,
  )?.[0];
}
