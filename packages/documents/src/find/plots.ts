import {
  areaOf,
  type Box,
  encloses,
  gapBetween,
  grow,
  heightOf,
  intersectionOf,
  median,
  unionOf,
  widthOf,
} from "@unchart/table";
import { type Axis, axesOf } from "./axes.ts";
import { boxOfAll, groupsOf } from "./groups.ts";
import { holdsMarks, isTable } from "./interior.ts";
import { splitPanels, twinsOf } from "./panels.ts";
import { barPlotsOf, piesOf } from "./shapes.ts";
import type { Sheet } from "./sheet.ts";
import { DIRECTIONS, lengthOf } from "./spans.ts";

/** Where one chart's marks lie. */
export interface Plot {
  box: Box;
  axes: Axis[];
  /** The height of its text. */
  size: number;
}

function overlapShare(a: Box, b: Box): number {
  return areaOf(intersectionOf(a, b)) / Math.min(areaOf(a), areaOf(b));
}

/** Takes in the graphics that reach into the box, but no frame that is drawn around the labels too. */
function spread(start: Box, labels: Box, { graphics }: Sheet): Box {
  const inner = graphics.filter((graphic) => !encloses(graphic, labels));
  for (let box = start; ; ) {
    const grown = unionOf([box, ...inner.filter((graphic) => overlapShare(graphic, box) > 0.3)]);
    if (encloses(box, grown)) return box;
    box = grown;
  }
}

/** Axes that stand apart from each other meet near one corner. */
function meet(a: Plot, b: Plot): boolean {
  if (overlapShare(a.box, b.box) > 0.5) return true;
  const [upright, level] = a.axes[0]!.direction === "down" ? [a, b] : [b, a];
  if (upright.axes[0]!.direction === level.axes[0]!.direction) return false;
  const isBare = widthOf(upright.box) < 3 * upright.size || heightOf(level.box) < 3 * level.size;
  const [across, down] = [level.box.left - upright.box.left, level.box.bottom - upright.box.bottom];
  const isNear = (gap: number, length: number): boolean => gap > -2 * a.size && gap < 0.35 * length;
  return isBare && isNear(across, widthOf(level.box)) && isNear(down, heightOf(upright.box));
}

/** How much an axis says for there being a chart: 2 is enough. */
function weightOf({ kind, ticked, rungs, pitch, size }: Axis): number {
  const isSpaced = pitch >= 1.8 * size;
  if (rungs.length === 2) return kind === "numbers" ? (ticked ? 1.5 : 0.5) : kind === "short" && ticked ? 0.75 : 0;
  if (kind === "numbers") return 2;
  if (kind === "names") return ticked ? (rungs.length >= 5 && isSpaced ? 1.5 : 1) : 0.5;
  if (ticked) return rungs.length >= 4 ? 2 : 1.25;
  return isSpaced ? (rungs.length >= 5 ? 1.5 : 1) : 0.5;
}

function isChart(plot: Plot, sheet: Sheet): boolean {
  const { box, axes, size } = plot;
  // A colour bar has an axis too.
  if (widthOf(box) < 6 * size || heightOf(box) < 3 * size) return false;
  const weights = DIRECTIONS.map((direction) => {
    const along = axes.filter((axis) => axis.direction === direction && (axis.ticked || !isTable(axis, box, sheet)));
    const labelled = along.reduce((length, axis) => length + lengthOf(axis.box, direction), 0);
    return labelled < 0.35 * lengthOf(box, direction) ? 0 : Math.max(...along.map(weightOf));
  });
  return weights[0]! + weights[1]! >= 2 && holdsMarks(box, sheet);
}

function merged(plots: readonly Plot[]): Plot {
  const axes = plots.flatMap((plot) => plot.axes);
  const best = axes.toSorted((a, b) => weightOf(b) - weightOf(a))[0];
  return { box: boxOfAll(plots), axes, size: best?.size ?? median(plots.map(({ size }) => size)) };
}

/** Rows of marks, of printed values and of a legend's names lie inside the plot, and are no axes. */
function withOuterAxes(plot: Plot): Plot {
  const axes = plot.axes.filter((axis) => !encloses(grow(plot.box, -2 * axis.size), axis.box));
  return merged([{ ...plot, axes }]);
}

function plotsWithAxes(sheet: Sheet): Plot[] {
  const seeds = axesOf(sheet)
    .filter((axis) => weightOf(axis) > 0)
    .map((axis) => ({ box: spread(axis.drawing, axis.box, sheet), axes: [axis], size: axis.size }));
  // Weak axes only vouch for a plot, since a row of titles or a paragraph's lines would tie panels together.
  const isFirm = ({ axes: [axis] }: Plot): boolean => weightOf(axis!) > 0.5;
  const weak = seeds.filter((seed) => !isFirm(seed));
  return groupsOf(seeds.filter(isFirm), Infinity, meet)
    .map(merged)
    .map((plot) => {
      const inside = weak.filter(
        ({ box }) => gapBetween(box, plot.box) < 0 && encloses(grow(plot.box, plot.size), box),
      );
      return withOuterAxes(merged([plot, ...inside]));
    })
    .filter((plot) => isChart(plot, sheet));
}

/** In no order. */
export function plotsOf(sheet: Sheet): Plot[] {
  const plots = plotsWithAxes(sheet);
  const add = (found: readonly Plot[]): void => {
    for (const plot of found) if (plots.every(({ box }) => overlapShare(box, plot.box) < 0.3)) plots.push(plot);
  };
  add(twinsOf(plots, sheet));
  add(barPlotsOf(sheet));
  add(piesOf(sheet));
  return plots.flatMap((plot) => splitPanels(plot, sheet));
}
