import { type Colour, pixelOf } from "@unchart/table";
import { valueAxesOf } from "../axes.ts";
import { colourAt } from "../pixels/colour.ts";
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

/** Half the 90% interval of an edge, most of it because charts are drawn to whole pixels. */
export const EDGE_ERROR = 0.45;

/** Where marks may start from: the value 0 if it lies in the plot, else either end of the plot. */
export function baselinesOf(scene: Scene, { horizontal, plot, rule }: Canvas): number[] {
  const scale = valueAxesOf(scene, horizontal)[0]?.scale;
  const zero = scale && !scale.log ? pixelOf(scale, 0) : Number.NaN;
  return zero > plot.top - 2 * rule && zero < plot.bottom + 2 * rule ? [zero] : [plot.bottom, plot.top];
}

/** The sides of a baseline that have room for marks. */
export function groundsOf(canvas: Canvas, baseline: number): Ground[] {
  const { plot, rule } = canvas;
  const origin = Math.round(baseline);
  const grounds: Ground[] = [
    { canvas, origin, direction: -1, levels: origin - plot.top },
    { canvas, origin, direction: 1, levels: plot.bottom - origin },
  ];
  return grounds.filter(({ levels }) => levels > 2 * rule);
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
