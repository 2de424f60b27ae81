import { type Box, heightOf, median, unionOf } from "@unchart/table";
import { extentOf, type Glyph } from "./glyphs.ts";

/** Glyphs that stand in a row, not yet read. */
export interface Line {
  /** In reading order. */
  glyphs: Glyph[];
  /** Degrees by which the text is turned anticlockwise. */
  angle: number;
  box: Box;
  /** The box in the text's own frame, so that its height is the text's. */
  extent: Box;
}

export function lineOf(glyphs: readonly Glyph[], angle: number): Line {
  const placed = glyphs.map((glyph) => ({ glyph, extent: extentOf(glyph, angle) }));
  placed.sort((a, b) => a.extent.left - b.extent.left);
  return {
    glyphs: placed.map(({ glyph }) => glyph),
    angle,
    box: unionOf(glyphs.map(({ box }) => box)),
    extent: unionOf(placed.map(({ extent }) => extent)),
  };
}

/** The blank stretches along a line, in its own frame. */
export function gapsOf({ glyphs, angle, extent }: Line): [from: number, to: number][] {
  const gaps: [number, number][] = [];
  let reach = extent.left;
  for (const glyph of glyphs) {
    const { left, right } = extentOf(glyph, angle);
    if (left > reach) gaps.push([reach, left]);
    reach = Math.max(reach, right);
  }
  return gaps;
}

/** The height of the line's capitals and digits, which commas and descenders do not stretch. */
export function letterHeightOf({ glyphs, angle }: Line): number {
  const heights = glyphs.map((glyph) => heightOf(extentOf(glyph, angle)));
  const tallest = Math.max(...heights);
  return median(heights.filter((height) => height > 0.75 * tallest));
}
