import { type Box, gapBetween } from "@unchart/table";
import type { Axis } from "./axes.ts";
import { profileOf } from "./ink.ts";
import { holdsMarks } from "./interior.ts";
import type { Plot } from "./plots.ts";
import type { Sheet } from "./sheet.ts";
import { areTwins, type Direction, lengthOf, middleOf, other, overlapOf, spanOf, withSpan } from "./spans.ts";

/** In digit heights: between the plots of panels that share an axis. */
export const WIDEST_GUTTER = 7;

/** Panels with no labels of their own, known by their likeness to a neighbour that has them. */
export function twinsOf(plots: readonly Plot[], sheet: Sheet): Plot[] {
  const known = [...plots];
  for (const { box, size } of known) {
    for (const graphic of sheet.graphics) {
      const isNext = areTwins(box, graphic, size) && gapBetween(box, graphic) < WIDEST_GUTTER * size;
      if (isNext && known.every((plot) => gapBetween(plot.box, graphic) > -size) && holdsMarks(graphic, sheet)) {
        known.push({ box: graphic, axes: [], size });
      }
    }
  }
  return known.slice(plots.length);
}

/** Where a rule or a blank band crosses the whole plot between two axes, the nearest to their middle. */
function dividerBetween(first: Axis, second: Axis, box: Box, sheet: Sheet): number | undefined {
  const { direction } = first;
  const start = middleOf(first.rungs.at(-1)!.box, direction) - 2;
  const end = middleOf(second.rungs[0]!.box, direction) + 2;
  const profile = profileOf(sheet.drawing, withSpan(box, direction, [start, end]), direction);
  const full = 0.9 * (lengthOf(box, other(direction)) - first.size);
  const dividers = profile.flatMap((ink, at) => (ink >= full || ink === 0 ? [start + at] : []));
  const middle = (start + end) / 2;
  return dividers.sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle))[0];
}

/** The scales that follow each other along one side, the longer chosen where two overlap. */
function scalesAlong({ axes }: Plot, direction: Direction): Axis[] {
  const isScale = ({ kind, ticked, rungs, pitch, size }: Axis): boolean =>
    kind === "numbers" || (kind === "short" && ticked && rungs.length >= 3 && pitch > 1.5 * size);
  const scales: Axis[] = [];
  for (const axis of axes.filter(isScale).sort((a, b) => b.rungs.length - a.rungs.length)) {
    const isFree = scales.every(({ box }) => overlapOf(box, axis.box, direction) <= 0);
    if (axis.direction === direction && isFree) scales.push(axis);
  }
  return scales.sort((a, b) => middleOf(a.box, direction) - middleOf(b.box, direction));
}

/** A label that went unseen leaves two ladders of one pitch, a whole number of steps apart. */
function areOneScale(first: Axis, second: Axis): boolean {
  if (first.kind === "numbers") return false;
  const { direction, pitch } = first;
  const steps = (middleOf(second.rungs[0]!.box, direction) - middleOf(first.rungs.at(-1)!.box, direction)) / pitch;
  return Math.abs(second.pitch / pitch - 1) < 0.06 && Math.abs(steps - Math.round(steps)) < 0.1;
}

function splitAlong(plot: Plot, direction: Direction, sheet: Sheet): Plot[] {
  const scales = scalesAlong(plot, direction);
  const dividers = scales.slice(1).flatMap((second, index) => {
    const first = scales[index]!;
    return areOneScale(first, second) ? [] : (dividerBetween(first, second, plot.box, sheet) ?? []);
  });
  if (dividers.length === 0) return [plot];
  const [start, end] = spanOf(plot.box, direction);
  const parts = [start, ...dividers].map((from, index) =>
    withSpan(plot.box, direction, [from, dividers[index] ?? end]),
  );
  // Labels that were not read may be the strokes of slanted text, so their panels must also be of one size.
  const isSure =
    scales.every(({ kind }) => kind === "numbers") || parts.every((box) => areTwins(box, parts[0]!, 2 * plot.size));
  if (!isSure) return [plot];
  return parts.map((box) => {
    const owns = (axis: Axis): boolean =>
      axis.direction === direction
        ? overlapOf(axis.box, box, direction) > 0.5 * lengthOf(axis.box, direction)
        : overlapOf(axis.box, box, direction) > -4 * axis.size;
    return { box, axes: plot.axes.filter(owns), size: plot.size };
  });
}

/** Cuts apart panels that share a frame, each with a scale of its own. */
export function splitPanels(plot: Plot, sheet: Sheet): Plot[] {
  return splitAlong(plot, "down", sheet).flatMap((row) => splitAlong(row, "across", sheet));
}
