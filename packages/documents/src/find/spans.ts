import { type Box, heightOf, widthOf } from "@unchart/table";

// Rows and columns are found by the same code, which sees a box as two spans.

export type Direction = "across" | "down";
export type Span = [start: number, end: number];

export const DIRECTIONS: readonly Direction[] = ["down", "across"];

export function other(direction: Direction): Direction {
  return direction === "across" ? "down" : "across";
}

export function spanOf(box: Box, direction: Direction): Span {
  return direction === "across" ? [box.left, box.right] : [box.top, box.bottom];
}

export function lengthOf(box: Box, direction: Direction): number {
  return direction === "across" ? box.right - box.left : box.bottom - box.top;
}

export function middleOf(box: Box, direction: Direction): number {
  return (direction === "across" ? box.left + box.right : box.top + box.bottom) / 2;
}

/** Negative when there is a gap. */
export function overlapOf(a: Box, b: Box, direction: Direction): number {
  return direction === "across"
    ? Math.min(a.right, b.right) - Math.max(a.left, b.left)
    : Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
}

export function withSpan(box: Box, direction: Direction, [start, end]: Span): Box {
  return direction === "across" ? { ...box, left: start, right: end } : { ...box, top: start, bottom: end };
}

/** True when the boxes start and end together. */
export function inLine(a: Box, b: Box, direction: Direction, tolerance: number): boolean {
  const [first, second] = [spanOf(a, direction), spanOf(b, direction)];
  return Math.abs(first[0] - second[0]) <= tolerance && Math.abs(first[1] - second[1]) <= tolerance;
}

/** True when two boxes are of one size and stand in one row or column. */
export function areTwins(a: Box, b: Box, tolerance: number): boolean {
  const isSameSize = Math.abs(widthOf(a) - widthOf(b)) <= tolerance && Math.abs(heightOf(a) - heightOf(b)) <= tolerance;
  return isSameSize && DIRECTIONS.some((direction) => inLine(a, b, direction, tolerance));
}
