import { type Box, unionOf } from "@unchart/table";
import { DIRECTIONS, type Direction, lengthOf, other, overlapOf, spanOf } from "./spans.ts";

export interface BarSet {
  bars: Box[];
  box: Box;
  /** From one bar to the next. */
  direction: Direction;
}

/** Cuts a list, once sorted by `key`, wherever the key jumps by more than `tolerance`. */
function alike(boxes: readonly Box[], key: (box: Box) => number, tolerance: number): Box[][] {
  const groups: Box[][] = [];
  for (const box of boxes.toSorted((a, b) => key(a) - key(b))) {
    const group = groups.at(-1);
    if (group && key(box) - key(group.at(-1)!) <= tolerance) group.push(box);
    else groups.push([box]);
  }
  return groups;
}

function sideBySide(boxes: readonly Box[], direction: Direction, tolerance: number): Box[][] {
  const rows: Box[][] = [];
  for (const box of boxes.toSorted((a, b) => spanOf(a, direction)[0] - spanOf(b, direction)[0])) {
    const last = rows.at(-1)?.at(-1);
    const widestGap = Math.max(4 * lengthOf(box, direction), 25 * tolerance);
    if (last && -overlapOf(last, box, direction) <= widestGap) rows.at(-1)!.push(box);
    else rows.push([box]);
  }
  return rows;
}

/** Rectangles of one thickness, side by side on one base, of at least three lengths. A table's cells have one. */
export function barsAmong(boxes: readonly Box[], tolerance: number): BarSet[] {
  return DIRECTIONS.flatMap((direction) => {
    const base = (box: Box): number => (direction === "across" ? box.bottom : box.left);
    const length = (box: Box): number => lengthOf(box, other(direction));
    return alike(boxes, base, tolerance)
      .flatMap((based) => alike(based, (box) => lengthOf(box, direction), tolerance))
      .flatMap((even) => sideBySide(even, direction, tolerance))
      .filter((bars) => bars.length >= 3 && alike(bars, length, tolerance).length >= 3)
      .map((bars) => ({ bars, box: unionOf(bars), direction }));
  });
}
