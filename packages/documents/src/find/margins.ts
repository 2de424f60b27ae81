import { type Box, centreOf, encloses, gapBetween, grow, heightOf, holds, unionOf, widthOf } from "@unchart/table";
import type { Plot } from "./plots.ts";
import { groundOf, type Sheet } from "./sheet.ts";

/** In digit heights: the widest gap between a plot's labels, and how far they go from it. */
const WIDEST_GAP = 3.2;
const DEEPEST = 14;
const HIGHEST = 6;

export function labelledBox({ box, axes }: Plot): Box {
  return unionOf([box, ...axes.map((axis) => axis.box)]);
}

/** How loosely an item hangs on a plot through `link`, which is already part of it. */
function slack(item: Box, link: Box, { box, size }: Plot): number {
  const gap = Math.max(0, gapBetween(item, link));
  const reach = grow(box, Math.max(DEEPEST * size, 0.25 * widthOf(box)));
  if (gap > WIDEST_GAP * size || gapBetween(item, box) > DEEPEST * size) return Infinity;
  if (!holds(reach, centreOf(item)) && gapBetween(item, box) > WIDEST_GAP * size) return Infinity;
  if (box.top - item.bottom > HIGHEST * size) return Infinity;
  const isAboveOrBelow = item.bottom < box.top || item.top > box.bottom;
  if (isAboveOrBelow && widthOf(item) > widthOf(box) + 2 * DEEPEST * size) return Infinity;
  // Between two panels, text more often belongs to the one on the right, or above.
  const isUnusual = item.left > box.right || item.bottom < box.top;
  return (gap / size) * (isUnusual ? 1.5 : 1) + (heightOf(item) > 3 * widthOf(item) && isAboveOrBelow ? 0.5 : 0);
}

/** Shares out labels, titles and swatches: each goes to the plot that it hangs on by the tightest link. */
export function marginsOf(plots: readonly Plot[], items: readonly Box[], sheet: Sheet): Box[][] {
  const grounds = plots.map((plot) => groundOf(labelledBox(plot), sheet));
  const margins = plots.map((plot) => plot.axes.flatMap(({ rungs }) => rungs.map(({ box }) => box)));
  const taken = new Set(margins.flat());
  const waiting = new Map(
    items.filter((item) => !taken.has(item)).map((item) => [item, { cost: Infinity, owner: -1 }]),
  );
  function offer(link: Box, owner: number): void {
    for (const [item, best] of waiting) {
      const cost = encloses(grow(grounds[owner]!, 2), item) ? slack(item, link, plots[owner]!) : Infinity;
      if (cost < best.cost) Object.assign(best, { cost, owner });
    }
  }
  plots.forEach((plot, owner) => {
    for (const link of [plot.box, ...margins[owner]!]) offer(link, owner);
  });
  while (waiting.size > 0) {
    const [item, { cost, owner }] = [...waiting].reduce((best, next) => (next[1].cost < best[1].cost ? next : best));
    if (cost === Infinity) break;
    waiting.delete(item);
    margins[owner]!.push(item);
    offer(item, owner);
  }
  return margins;
}
