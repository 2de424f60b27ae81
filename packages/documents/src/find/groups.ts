import { type Box, unionOf } from "@unchart/table";

/** Sets of numbers from 0 that can be joined. */
export class Sets {
  private readonly parents: number[] = [];

  rootOf(member: number): number {
    let root = member;
    for (let parent = this.parents[root] ?? root; parent !== root; parent = this.parents[root] ?? root) {
      root = this.parents[root] = this.parents[parent] ?? parent;
    }
    return root;
  }

  join(a: number, b: number): void {
    const [first, second] = [this.rootOf(a), this.rootOf(b)];
    const later = Math.max(first, second);
    while (this.parents.length <= later) this.parents.push(this.parents.length);
    this.parents[later] = Math.min(first, second);
  }
}

export interface Boxed {
  box: Box;
}

export function boxOfAll(items: readonly Boxed[]): Box {
  return unionOf(items.map(({ box }) => box));
}

/** Groups items by chains of links. Items that lie more than `reach` above each other are never asked about. */
export function groupsOf<T extends Boxed>(items: readonly T[], reach: number, linked: (a: T, b: T) => boolean): T[][] {
  const sorted = items.toSorted((a, b) => a.box.top - b.box.top);
  const sets = new Sets();
  sorted.forEach((item, index) => {
    for (let next = index + 1; next < sorted.length && sorted[next]!.box.top <= item.box.bottom + reach; next++) {
      if (linked(item, sorted[next]!)) sets.join(index, next);
    }
  });
  const groups = new Map<number, T[]>();
  sorted.forEach((item, index) => {
    const root = sets.rootOf(index);
    if (!groups.get(root)?.push(item)) groups.set(root, [item]);
  });
  return [...groups.values()];
}
