// Where along an axis each label points.
import { type Box, mean } from "@unchart/table";
import { type Marks, type Snapped, snap } from "../perceive/tick-marks.ts";
import { middleOf, spanOf, unevenness } from "../spans.ts";
import { isSlanted, type Run, slantAnchorsOf } from "./tick-run.ts";

/** The labels' places by each way of anchoring them. Only slanted labels have more than one. */
function anchorings({ labels, upright }: Run): number[][] {
  if (upright || !isSlanted(labels[0]!)) return [labels.map(({ pixel }) => pixel)];
  return [0, 1, 2].map((way) => labels.map(({ lines }) => mean(lines.map((line) => slantAnchorsOf(line)[way]!))));
}

/** Each label's place on the axis, and the tick marks or grid lines that vouch for it. */
export interface Placing {
  pixels: number[];
  snapped?: Snapped;
}

export function placeLabels(run: Run, marks: Marks, plot: Box, hasScale: boolean): Placing {
  const height = run.height;
  const ways = anchorings(run);
  const [from, to] = [run.labels[0]!.pixel, run.labels.at(-1)!.pixel];
  const pitch = (to - from) / Math.max(1, run.labels.length - 1);
  // Labels are centred on tick marks, but may sit above a grid line.
  const reachTo = (found: number[]): number =>
    Math.min(
      (found === marks.grid && hasScale && run.upright ? 1.3 : run.upright ? 0.35 : 0.7) * height + 1,
      0.35 * pitch,
    );
  // Some charts put their tick marks between the categories. The last may be lost in a frame.
  const [start, end] = spanOf(plot, run.upright);
  const isTurned = isSlanted(run.labels[0]!);
  const isFromCorner = !hasScale && Math.abs(marks.outer[0]! - start) < 2;
  const fences = isFromCorner && marks.outer.length === run.labels.length ? [...marks.outer, end] : marks.outer;
  if (fences.length === run.labels.length + 1 && (!hasScale || isTurned) && unevenness(fences) < 1) {
    const middles = fences.slice(1).map((mark, i) => (mark + fences[i]!) / 2);
    const isMet = ways.some((places) => snap(places, middles, reachTo(middles), 0.3 * height + 1));
    if (isMet || (isTurned && isFromCorner && Math.abs(fences.at(-1)! - end) < 2)) return { pixels: middles };
  }
  const options = ways.flatMap((places) =>
    [marks.outer, marks.major, marks.grid, marks.inner].flatMap((found, rank) => {
      const snapped = snap(places, found, reachTo(found), 1.2 + 0.1 * height);
      if (!snapped) return [];
      const share = snapped.places.filter((place) => place !== undefined).length / places.length;
      // A frame and a legend's edge may lie as far from two labels as grid lines under them would.
      if (run.upright && Math.abs(snapped.shift) > 0.35 * height + 1 && share < 0.7) return [];
      return { places, snapped, merit: share - (0.3 * Math.abs(snapped.shift)) / height - 0.05 * rank };
    }),
  );
  const [best] = options.sort((a, b) => b.merit - a.merit);
  if (best)
    return {
      pixels: best.places.map((place, i) => best.snapped.places[i] ?? place + best.snapped.shift),
      snapped: best.snapped,
    };
  const middle = middleOf(spanOf(plot, run.upright));
  const cost = (places: number[]): number =>
    4 * (unevenness(places) || 0) + Math.abs(middleOf([places[0]!, places.at(-1)!]) - middle);
  return { pixels: ways.sort((a, b) => cost(a) - cost(b))[0]! };
}
