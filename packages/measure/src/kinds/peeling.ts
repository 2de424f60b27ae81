// A line that runs along the ends of bars joins them into one shape, unless it is taken off first.
import { listOf, median, type Raster, runsBy, wholePixels } from "@unchart/table";
import { chroma, colourAt, distance, distanceAt } from "../pixels/colour.ts";
import { paint } from "../pixels/erase.ts";
import type { Scene } from "../scene.ts";

const OWN_COLOUR = 70;
/** In pixels: the soft edge of a stroke. */
const FRINGE = 2;

/** Paints out the legend's lines whose colour no fill has, each half of a stroke in the colour beyond it. */
export function peelLines(raster: Raster, { legend, look, plot, textHeight }: Scene): void {
  const fills = legend.filter(({ shape }) => shape !== "line");
  const colours = legend
    .filter(
      ({ shape, colour }) =>
        shape === "line" && chroma(colour) > 40 && fills.every((fill) => distance(fill.colour, colour) > OWN_COLOUR),
    )
    .map(({ colour }) => colour);
  if (look !== "bars" || fills.length === 0 || colours.length === 0) return;
  const { left, top, right, bottom } = wholePixels(raster, plot);
  for (const colour of colours) {
    const runs = listOf(right - left, (step) => left + step).flatMap((x) => {
      const inked = listOf(bottom - top, (step) => top + step).filter(
        (y) => distanceAt(raster, y * raster.width + x, colour) < OWN_COLOUR / 2,
      );
      return runsBy(inked, (y) => y, 2 * FRINGE + 1).map((run) => ({
        x,
        from: run[0]! - FRINGE,
        to: run.at(-1)! + FRINGE,
      }));
    });
    // A flat patch in the legend looks like a line.
    if (median(runs.map(({ from, to }) => to - from)) > 0.8 * textHeight + 2 * FRINGE) continue;
    for (const { x, from, to } of runs) {
      const [above, below] = [colourAt(raster, x, from - 1), colourAt(raster, x, to + 1)];
      for (let y = Math.max(top, from); y <= Math.min(bottom - 1, to); y++)
        paint(raster, x, y, y < (from + to) / 2 ? above : below);
    }
  }
}
