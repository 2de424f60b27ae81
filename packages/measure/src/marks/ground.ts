import { type Colour, heightOf, median, pixelOf } from "@unchart/table";
import { valueAxesOf } from "../axes.ts";
import { colourAt, distance } from "../pixels/colour.ts";
import { middleOf, piecesOf, seamBetween, walk } from "../pixels/profile.ts";
import type { Scene } from "../scene.ts";
import type { Canvas } from "./canvas.ts";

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
}

const FEET_SAMPLED = 48;
/** A shallower side is only the slack in the plot's box. */
const LEAST_ROOM = 0.03;

/** The value 0 if it lies in the plot, else either end of the plot. */
export function baselinesOf(scene: Scene, canvas: Canvas): Baseline[] {
  const { horizontal, plot, rule } = canvas;
  const { scale, tickMarks = [] } = valueAxesOf(scene, horizontal)[0] ?? {};
  const zero = scale && !scale.log ? pixelOf(scale, 0) : Number.NaN;
  if (!(zero > plot.top - 2 * rule && zero < plot.bottom + 2 * rule))
    return [plot.bottom, plot.top].map((y) => ({ y, isZero: false }));
  return [{ y: (tickMarks.length === 0 ? feetNear(canvas, zero) : undefined) ?? zero, isZero: true }];
}

/** Where the fills start, if that is clearly not where the axis puts 0: labels with no tick marks place it only roughly. */
function feetNear({ raster, plot, rule, background }: Canvas, zero: number): number | undefined {
  const top = Math.round(zero) - 2 * rule - 4;
  const feet = Array.from(
    { length: FEET_SAMPLED },
    (_, n) => plot.left + ((n + 0.5) * (plot.right - plot.left)) / FEET_SAMPLED,
  ).flatMap((x) => {
    const profile = walk(raster, [x, top], [0, 1], 4 * rule + 8);
    const pieces = piecesOf(profile, rule + 1);
    const [before, after] = pieces;
    if (pieces.length !== 2 || !before || !after || distance(before.colour, after.colour) < 30) return [];
    const inner = zero > (plot.top + plot.bottom) / 2 ? before : after;
    return distance(inner.colour, background) > 30 ? [top + middleOf(seamBetween(profile, before, after))] : [];
  });
  const foot = median(feet);
  const isAgreed =
    feet.filter((each) => Math.abs(each - foot) < 0.4).length > Math.max(FEET_SAMPLED / 6, 0.7 * feet.length);
  return isAgreed && Math.abs(foot - zero) > 1 && Math.abs(foot - zero) <= rule + 2 ? foot : undefined;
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
