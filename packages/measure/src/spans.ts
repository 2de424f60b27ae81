import { type Box, mean, median, type Position } from "@unchart/table";

export type Side = "left" | "right" | "top" | "bottom";
export type Span = [from: number, to: number];

export function isUpright(side: Side): boolean {
  return side === "left" || side === "right";
}

/** What a box covers from top to bottom, or from left to right. */
export function spanOf(box: Box, upright: boolean): Span {
  return upright ? [box.top, box.bottom] : [box.left, box.right];
}

export function middleOf([from, to]: Span): number {
  return (from + to) / 2;
}

/** Negative by as much as the spans lie apart. */
export function overlapOf(a: Span, b: Span): number {
  return Math.min(a[1], b[1]) - Math.max(a[0], b[0]);
}

/** The gaps between neighbours. */
export function gapsOf(places: readonly number[]): number[] {
  return places.slice(1).map((place, index) => place - places[index]!);
}

/** How far places stray from even steps, on average. */
export function unevenness(places: readonly number[]): number {
  const steps = gapsOf(places);
  const usual = median(steps);
  return mean(steps.map((step) => Math.abs(step - usual)));
}

/** Swaps x and y for a chart that lies on its side, so that values always run along y. */
export function orient([x, y]: Position, horizontal: boolean): Position {
  return horizontal ? [y, x] : [x, y];
}

export function orientBox(box: Box, horizontal: boolean): Box {
  return horizontal ? { left: box.top, top: box.left, right: box.bottom, bottom: box.right } : box;
}
