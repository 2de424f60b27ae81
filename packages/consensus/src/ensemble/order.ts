import type { Label } from "../grid.ts";

const START = -1;

/** Extends one order with the items of others, each after the item that it followed there. */
export function mergeOrders(orders: readonly (readonly number[])[], labelOf: (item: number) => Label): number[] {
  const next = new Map<number, number | undefined>([[START, undefined]]);
  for (const order of orders) {
    let previous = START;
    for (const item of order) {
      if (!next.has(item)) next.set(item, next.get(previous)).set(previous, item);
      previous = item;
    }
  }
  const merged: number[] = [];
  for (let item = next.get(START); item !== undefined; item = next.get(item)) merged.push(item);
  if (merged.some((item) => labelOf(item).value === undefined)) return merged;
  const values = (orders[0] ?? []).map((item) => labelOf(item).value!);
  const direction = [1, -1].find((sign) =>
    values.every((value, at) => at === 0 || sign * (value - values[at - 1]!) >= 0),
  );
  return direction ? merged.sort((a, b) => direction * (labelOf(a).value! - labelOf(b).value!)) : merged;
}

/** Merges the orders, led by the one whose neighbours the others share most. */
export function agreedOrder(orders: readonly (readonly number[])[], labelOf: (item: number) => Label): number[] {
  const [first = []] = orders;
  const isLikeFirst = (order: readonly number[]): boolean => order.every((item, index) => item === first[index]);
  if (orders.every(isLikeFirst)) return mergeOrders([first], labelOf);
  const links = orders.map((order) => order.slice(1).map((item, index) => order[index]! * 2 ** 24 + item));
  const counts = new Map<number, number>();
  for (const link of links.flat()) counts.set(link, (counts.get(link) ?? 0) + 1);
  const backing = links.map((own) => own.reduce((total, link) => total + counts.get(link)!, 0));
  return mergeOrders([orders[backing.indexOf(Math.max(...backing))]!, ...orders], labelOf);
}
