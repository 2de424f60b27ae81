import { listOf } from "@unchart/table";
import { inkOf } from "../../pixels/ink.ts";
import { emptyMask, fillBox, fillDisc, strokePath } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";
import type { Drawing } from "./drawing.ts";
import { distanceToPath, endOf, heightAt, startOf } from "./path.ts";
import type { Line } from "./series.ts";

/** Marks where the lines and their markers lie, on a new mask or the one given. */
export function footprintOf(drawing: Drawing, lines: Line[], near = emptyMask(drawing)): Uint8Array {
  for (const { path, markers, bulk } of lines) {
    strokePath(near, drawing, path, bulk + 3);
    for (const centre of markers.centres) fillDisc(near, drawing, centre, 1.5 * markers.radius + 1);
  }
  return near;
}

/** The ink that a reading accounts for: that in its footprint, in error bars and bands, and in the furniture. */
export function drawnBy(scene: Scene, drawing: Drawing, footprint: Uint8Array, lines: Line[]): Uint8Array {
  const ink = inkOf(scene);
  const drawn = emptyMask(drawing);
  for (let at = ink.indexOf(1); at >= 0; at = ink.indexOf(1, at + 1)) {
    drawn[at] = drawing.furniture[at]! | (drawing.strength[at] || drawing.veil[at] ? footprint[at]! : 0);
  }
  for (const { x, top, bottom, pixels } of drawing.stems) {
    const reach = (bottom - top) / 2 + drawing.textHeight;
    if (lines.length > 0 && !lines.some(({ path }) => distanceToPath(path, [x, (top + bottom) / 2], reach) < reach))
      continue;
    for (const at of pixels) drawn[at] = ink[at]!;
  }
  for (const { y, left, right } of drawing.arms) fillBox(drawn, drawing, { left, right, top: y - 1, bottom: y + 1 });
  for (const line of lines) for (const at of bandAround(scene, line)) drawn[at] = 1;
  return drawn;
}

/** The pixels of a band that reaches out on both sides of a line for most of its length. */
function bandAround(scene: Scene, { path, bulk }: Line): number[] {
  const ink = inkOf(scene);
  const { width } = scene.raster;
  const columns: [x: number, top: number, bottom: number][] = [];
  for (let x = Math.ceil(startOf(path)); x < endOf(path); x++) {
    const y = Math.floor(heightAt(path, x));
    let [top, bottom] = [y, y];
    while (ink[(top - 1) * width + x]) top--;
    while (ink[(bottom + 1) * width + x]) bottom++;
    const isAfloat = bottom < scene.plot.bottom - scene.textHeight / 2;
    if (isAfloat && Math.min(y - top, bottom - y) > bulk) columns.push([x, top, bottom]);
  }
  if (columns.length < 0.6 * (endOf(path) - startOf(path))) return [];
  return columns.flatMap(([x, top, bottom]) => listOf(bottom - top + 1, (row) => (top + row) * width + x));
}
