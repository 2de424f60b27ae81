import { type Colour, heightOf, pixelOf } from "@unchart/table";
import { valueAxesOf } from "../axes.ts";
import { colourAt } from "../pixels/colour.ts";
import { walk } from "../pixels/profile.ts";
import type { Scene } from "../scene.ts";
import type { Canvas } from "./canvas.ts";
import { zeroNear } from "./feet.ts";

/** One side of the baseline. A height is a distance from `origin`, and level `n` is the pixel row from `n` to `n + 1`. */
export interface Ground {
  canvas: Canvas;
  /** The baseline's y, to the nearest pixel. */
  origin: number;
  direction: 1 | -1;
  /** How many levels there is room for. */
  levels: number;
}

/** Half the 90% interval of a fill's edge, most of it because an outline in the fill's own colour cannot be seen. */
export const EDGE_ERROR = 0.85;

/** Where marks may start from. */
export interface Baseline {
  y: number;
  /** False when the axis does not show 0. */
  isZero: boolean;
  /** True when tick marks or grid lines place it, and not just labels. */
  isTicked?: boolean;
  isNudged?: boolean;
}

/** In pixels: an axis with this error rests on its labels, or on too few tick marks. */
const LOOSE_AXIS = 0.6;
/** A shallower side is only the slack in the plot's box. */
const LEAST_ROOM = 0.03;

/** The value 0 if it lies in the plot, else either end of the plot, or 1 for ratios on a log axis. */
export function baselinesOf(scene: Scene, canvas: Canvas): Baseline[] {
  const { horizontal, plot, rule } = canvas;
  const { scale, error = 0, isNudged } = valueAxesOf(scene, horizontal)[0] ?? {};
  const zero = scale && !scale.log ? pixelOf(scale, 0) : Number.NaN;
  const unity = scale?.log
    ? [pixelOf(scale, 1)].filter((y) => y > plot.top + 4 * rule && y < plot.bottom - 4 * rule)
    : [];
  if (!(zero > plot.top - 2 * rule && zero < plot.bottom + 2 * rule))
    return [plot.bottom, plot.top, ...unity].map((y) => ({ y, isZero: false }));
  const isTicked = error < LOOSE_AXIS;
  const seen = (isTicked ? undefined : zeroNear(canvas, zero)) ?? { y: zero };
  return [{ y: seen.y, isZero: true, isTicked, isNudged: isNudged || seen.isNudged }];
}

/** The sides of a baseline that have room for marks. */
export function groundsOf(canvas: Canvas, baseline: Baseline): Ground[] {
  const { plot, rule } = canvas;
  const origin = Math.round(baseline.y);
  const grounds: Ground[] = [
    { canvas, origin, direction: -1, levels: origin - plot.top },
    { canvas, origin, direction: 1, levels: plot.bottom - origin },
  ];
  return grounds.filter(({ levels }) => levels > Math.max(2 * rule, LEAST_ROOM * heightOf(plot)));
}

export function yAt({ origin, direction }: Ground, height: number): number {
  return origin + direction * height;
}

export function heightAt({ origin, direction }: Ground, y: number): number {
  return (y - origin) * direction;
}

export function colourOn(ground: Ground, x: number, level: number): Colour {
  return colourAt(ground.canvas.raster, x, yAt(ground, level + 0.5));
}

/** The colours met on the way out from the baseline. */
export function columnOn(ground: Ground, x: number, levels: number): Colour[] {
  return walk(ground.canvas.raster, [x, yAt(ground, 0.5)], [0, ground.direction], levels);
}
