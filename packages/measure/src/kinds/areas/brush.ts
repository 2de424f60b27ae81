import type { Colour } from "@unchart/table";
import type { Wash } from "./shades.ts";

/** One series' fill, with the width of the line in its ink that runs along its edge. */
export interface Coat extends Wash {
  line: number;
}

/** How the areas were painted, in enough detail to paint a column again. Widths and heights are in pixels. */
export interface Brush {
  coats: Coat[];
  /** The series, first painted first. */
  order: readonly number[];
  /** Whether a fill starts at the edge of the series painted before it, or at 0. */
  isChained: boolean;
  /** Whether all lines were painted after all fills. */
  hasLinesOnTop: boolean;
  /** The width of an outline round each whole fill, as translucent as the fill. */
  rim: number;
  /** That outline's colour, unless it is the fill's. */
  rimInk?: Colour;
  /** The height of 0. */
  floor: number;
}

/** One pixel of a column. */
export interface Probe {
  level: number;
  seen: Colour;
  /** What it would show with no areas. */
  bare: Colour;
  /** By how much the slope of the nearest edge stretches all that runs along it. */
  stretch: number;
}

/** No pixel counts for more, since grid lines and text are not painted. */
export const WORST_MISS = 70;
const MOST_STROKES = 96;

/** One coat of paint: a fill between two heights, or a line of some width along one. Reused, as this runs very often. */
const strokes = Array.from({ length: MOST_STROKES }, () => ({
  from: 0,
  to: 0,
  width: 0,
  ink: [0, 0, 0] as Colour,
  opacity: 0,
}));
let strokeCount = 0;

function lay(from: number, to: number, width: number, ink: Colour, opacity: number): void {
  if (from === to && width === 0) return;
  const stroke = strokes[strokeCount++]!;
  stroke.from = Math.min(from, to);
  stroke.to = Math.max(from, to);
  stroke.width = width;
  stroke.ink = ink;
  stroke.opacity = opacity;
}

/** A series whose edge is NaN is not painted at all. */
function layStrokes(
  { coats, order, isChained, hasLinesOnTop, rim, rimInk, floor }: Brush,
  edges: readonly number[],
): void {
  strokeCount = 0;
  let base = floor;
  for (const series of order) {
    const { ink, opacity, line } = coats[series]!;
    const edge = edges[series]!;
    if (Number.isNaN(edge)) continue;
    lay(base, edge, 0, ink, opacity);
    const isMerged = Math.abs(edge - base) < rim;
    if (isMerged) lay(base, edge, rim, rimInk ?? ink, opacity);
    else {
      lay(base, base, rim, rimInk ?? ink, opacity);
      lay(edge, edge, rim, rimInk ?? ink, opacity);
    }
    if (!hasLinesOnTop) lay(edge, edge, line, ink, 1);
    if (isChained) base = edge;
  }
  if (!hasLinesOnTop) return;
  for (const series of order)
    if (!Number.isNaN(edges[series])) lay(edges[series]!, edges[series]!, coats[series]!.line, coats[series]!.ink, 1);
}

/** The share of a pixel that lies under an edge this far above its middle. */
function shareUnder(height: number): number {
  return height > 0.5 ? 1 : height < -0.5 ? 0 : height + 0.5;
}

/**
 * Paints the probes with these edges, and sums how far their colours then lie from those seen.
 * `misses` is given each probe's miss in red, green and blue.
 */
export function missOf(
  brush: Brush,
  edges: readonly number[],
  probes: readonly Probe[],
  misses?: Float64Array,
): number {
  layStrokes(brush, edges);
  let total = 0;
  for (let probe = 0; probe < probes.length; probe++) {
    const { level, seen, bare, stretch } = probes[probe]!;
    let red = bare[0];
    let green = bare[1];
    let blue = bare[2];
    const squeeze = 1 / stretch;
    for (let index = 0; index < strokeCount; index++) {
      const { from, to, width, ink, opacity } = strokes[index]!;
      const top = (to - level - 0.5) * squeeze + width / 2;
      const bottom = (from - level - 0.5) * squeeze - width / 2;
      if (top < -0.5 || bottom > 0.5) continue;
      const share = opacity * (shareUnder(top) - shareUnder(bottom));
      red += (ink[0] - red) * share;
      green += (ink[1] - green) * share;
      blue += (ink[2] - blue) * share;
    }
    red -= seen[0];
    green -= seen[1];
    blue -= seen[2];
    total += Math.min(WORST_MISS, Math.sqrt(red * red + green * green + blue * blue)) * squeeze;
    if (!misses) continue;
    misses[3 * probe] = red;
    misses[3 * probe + 1] = green;
    misses[3 * probe + 2] = blue;
  }
  return total;
}
