import type { Box, Position } from "@unchart/table";

export function centreOf({ left, top, right, bottom }: Box): Position {
  return [(left + right) / 2, (top + bottom) / 2];
}

/** A negative margin shrinks the box. */
export function grow({ left, top, right, bottom }: Box, margin: number): Box {
  return { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
}

export function holds({ left, top, right, bottom }: Box, [x, y]: Position): boolean {
  return x >= left && x < right && y >= top && y < bottom;
}

/** 0 inside the box. */
export function distanceToBox({ left, top, right, bottom }: Box, [x, y]: Position): number {
  return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
}
