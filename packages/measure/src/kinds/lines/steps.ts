// A line that goes in steps, as a survival curve does.
import { listOf, median, type Position } from "@unchart/table";
import { endOf, heightAt, startOf } from "./path.ts";
import type { Line } from "./series.ts";

/** In pixels: how far a level stretch may waver. */
const WAVER = 1;

interface Tread {
  from: number;
  to: number;
  y: number;
}

/** The level stretches, from left to right. */
function treadsOf({ path }: Line): Tread[] {
  const start = startOf(path);
  const heights = listOf(endOf(path) - start + 1, (step) => heightAt(path, start + step));
  const treads: Tread[] = [];
  for (let from = 0, to = 1; from < heights.length; from = to++) {
    while (Math.abs(heights[to]! - heights[Math.min(from + 1, to - 1)]!) <= WAVER) to++;
    if (to - from > 2) treads.push({ from: start + from, to: start + to - 1, y: median(heights.slice(from, to)) });
  }
  return treads;
}

/** Whether the line is level nearly everywhere, and leaps from each level to the next. */
export function isStaircase(line: Line, isSurvival: boolean): boolean {
  const treads = treadsOf(line);
  // A steady slope also falls into short treads, but each of those starts where the last one ends.
  const drops = treads.slice(1).map(({ from, y }, index) => {
    const last = treads[index]!;
    return { width: from - last.to, size: y - last.y, jump: heightAt(line.path, from) - heightAt(line.path, last.to) };
  });
  const leaps = drops.filter(
    ({ width, jump }) => Math.abs(jump) > Math.max(2 * WAVER, 0.8 * width) && width < 2 * line.strokeWidth + 4,
  );
  const change = (some: typeof drops): number => some.reduce((total, { size }) => total + Math.abs(size), 0);
  return isSurvival ? change(leaps) > 0.25 * change(drops) : leaps.length >= 3 && change(leaps) > 0.6 * change(drops);
}

/** A point at the start, after each drop or rise, and at the end. */
export function stepPoints(line: Line): Position[] {
  const treads = treadsOf(line).filter(({ y }, index, all) => index === 0 || Math.abs(y - all[index - 1]!.y) >= WAVER);
  const starts = treads.map(({ from, y }, index): Position => {
    const last = treads[index - 1];
    // The trace cuts both corners of a riser.
    return [last ? Math.max((last.to + from) / 2, from - line.strokeWidth - 1) : startOf(line.path), y];
  });
  return [...starts, line.path.at(-1)!];
}
