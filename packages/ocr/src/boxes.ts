import type { Box } from "@unchart/table";

/** `grow`, by different margins across and down. */
export function padded({ left, top, right, bottom }: Box, x: number, y: number): Box {
  return { left: left - x, top: top - y, right: right + x, bottom: bottom + y };
}

/** The space between two boxes from side to side; negative by as much as they overlap. */
export function gapX(a: Box, b: Box): number {
  return Math.max(a.left, b.left) - Math.min(a.right, b.right);
}

/** The space between two boxes from top to bottom; negative by as much as they overlap. */
export function gapY(a: Box, b: Box): number {
  return Math.max(a.top, b.top) - Math.min(a.bottom, b.bottom);
}
