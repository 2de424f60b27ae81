import type { Colour } from "@unchart/table";
import { distance, medianColour } from "../../pixels/colour.ts";
import { colourOn, type Ground } from "../ground.ts";
import type { Probe } from "./brush.ts";

/** The pixels of one column that lie near the baseline or near an edge. */
export interface Slice {
  x: number;
  /** The heights near which it was probed, the baseline's first. */
  anchors: number[];
  probes: Probe[];
}

/** A slice with the edges that paint it best so far. */
export interface Sketch {
  slice: Slice;
  edges: number[];
}

/** An edge that is steeper than this is too blurred to show what lies along it. */
const MOST_STRETCH = 3;
/** A line with more contrast is an axis, which hides what lies under it. */
const MOST_GRID_CONTRAST = 60;

/** How far from an edge or the baseline another may lie unseen. */
export function reachOn({ canvas }: Ground): number {
  return 1.5 * canvas.rule + 2;
}

/** What each level near the baseline shows beside the areas, which span `from` to `to`. Nothing where it is hidden. */
export function bareLevels(ground: Ground, from: number, to: number): (level: number) => Colour | undefined {
  const { plot, rule, background } = ground.canvas;
  const margins = [1, 2, 3, 4, 5].flatMap((step) => [from - rule - step, to + rule + step]);
  const beside = margins.filter((x) => x > plot.left + rule && x < plot.right - rule - 1);
  const isClipped = plot.bottom - ground.origin < rule && ground.direction < 0;
  const known = new Map<number, Colour | undefined>();
  const bareAt = (level: number): Colour | undefined => {
    if (isClipped && level < 0) return undefined;
    const colour = beside.length > 0 ? medianColour(beside.map((x) => colourOn(ground, x, level))) : background;
    return distance(colour, background) > MOST_GRID_CONTRAST ? undefined : colour;
  };
  return (level) => {
    if (Math.abs(level) > 2 * rule) return background;
    if (!known.has(level)) known.set(level, bareAt(level));
    return known.get(level);
  };
}

/** Probes a column round these edges. `slopes` are theirs. */
export function sliceAt(
  ground: Ground,
  x: number,
  edges: readonly number[],
  slopes: readonly number[],
  bareAt: (level: number) => Colour | undefined,
): Slice {
  const anchors = [{ height: 0, stretch: 1 }];
  edges.forEach((height, series) => {
    if (height > 0 && anchors.every((other) => Math.abs(other.height - height) > 1))
      anchors.push({ height, stretch: Math.hypot(1, slopes[series]!) });
  });
  const probes: Probe[] = [];
  for (const anchor of anchors) {
    const reach = (reachOn(ground) + 1) * Math.min(MOST_STRETCH, anchor.stretch);
    const lowest = anchor.height === 0 ? -ground.canvas.rule - 1 : Math.floor(anchor.height - reach);
    for (let level = lowest; level < anchor.height + reach; level++) {
      const away = ({ height }: typeof anchor): number => Math.abs(level + 0.5 - height);
      const bare = bareAt(level);
      if (bare && anchors.every((other) => away(other) >= away(anchor)))
        probes.push({ level, bare, seen: colourOn(ground, x, level), stretch: anchor.stretch });
    }
  }
  return { x, anchors: anchors.map(({ height }) => height), probes };
}
