import type { Ladder } from "./ladders.ts";
import type { Plot } from "./plots.ts";
import { middleOf } from "./spans.ts";

function areAtCorner(side: Ladder, foot: Ladder): boolean {
  const below = foot.box.top - side.box.bottom;
  const beside = middleOf(foot.rungs[0]!.box, "across") - side.box.right;
  const isOneSize = Math.max(side.size, foot.size) < 1.5 * Math.min(side.size, foot.size);
  return (
    isOneSize &&
    below > -side.size / 2 &&
    below < side.pitch + side.size &&
    beside > -side.size &&
    beside < foot.pitch + 2 * side.size
  );
}

/** Plots with no axis lines, known by a column of numbers that ends where a row of labels starts. */
export function cornersOf(ladders: readonly Ladder[]): Plot[] {
  const spaced = ladders.filter(({ pitch, size }) => pitch > 2.2 * size);
  const sides = spaced.filter(
    ({ direction, kind, rungs }) => direction === "down" && kind !== "names" && rungs.length >= 4,
  );
  const feet = spaced.filter(({ direction, rungs }) => direction === "across" && rungs.length >= 3);
  return sides.flatMap((side) => {
    const foot = feet.filter((ladder) => areAtCorner(side, ladder)).sort((a, b) => b.rungs.length - a.rungs.length)[0];
    if (!foot) return [];
    const box = { left: side.box.right + 2, top: side.box.top, right: foot.box.right, bottom: foot.box.top - 2 };
    const axes = [side, foot].map((ladder) => ({ ...ladder, drawing: box, usual: true, ticked: false }));
    return [{ box, axes, size: side.size }];
  });
}
