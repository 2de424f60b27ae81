import { areaOf, type Box, encloses, grow, heightOf, intersectionOf, median, unionOf, widthOf } from "@unchart/table";
import { type Axis, axesAlong, weightOf } from "./axes.ts";
import { cornersOf } from "./corners.ts";
import { boxOfAll } from "./groups.ts";
import { holdsMarks, isPhoto, isTable } from "./interior.ts";
import { type Ladder, laddersOf } from "./ladders.ts";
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
  const inner = graphics.filter((graphic) => areaOf(intersectionOf(graphic, labels)) < 0.8 * areaOf(labels));
  for (let box = start; ; ) {
    const reachesIn = (graphic: Box): boolean =>
      overlapShare(graphic, box) > 0.3 &&
      areaOf(graphic) < 4 * Math.max(areaOf(box), Math.max(widthOf(box), heightOf(box)) ** 2);
    const grown = unionOf([box, ...inner.filter(reachesIn)]);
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

function isChart({ box, axes, size }: Plot, sheet: Sheet): boolean {
  // A colour bar has an axis too, mostly on its right.
  const narrowest = axes.some(({ direction, usual }) => direction === "down" && usual) ? 3 : 6;
  if (widthOf(box) < narrowest * size || heightOf(box) < 3 * size) return false;
  const [down, across] = DIRECTIONS.map((direction) => {
    const along = axes.filter((axis) => axis.direction === direction && (axis.ticked || !isTable(axis, box, sheet)));
    const labelled = along.reduce((length, axis) => length + lengthOf(axis.box, direction), 0);
    return labelled < 0.35 * lengthOf(box, direction) ? 0 : Math.max(...along.map(weightOf));
  }) as [number, number];
  if (down + across < 2 || !holdsMarks(box, sheet)) return false;
  // A photo's own edges pass for tick marks.
  return axes.some(({ kind }) => kind === "numbers") || Math.min(down, across) >= 2 || !isPhoto(box, sheet);
}

function merged(plots: readonly Plot[]): Plot {
  const axes = plots.flatMap((plot) => plot.axes);
  const best = axes.toSorted((a, b) => weightOf(b) - weightOf(a))[0];
  return { box: boxOfAll(plots), axes, size: best?.size ?? median(plots.map(({ size }) => size)) };
}

/** Rows of marks, of printed values and of a legend's names lie inside the plot, and are no axes. Nor are mere pixels, where there is text. */
function withOuterAxes(plot: Plot): Plot {
  const outer = plot.axes.filter((axis) => !encloses(grow(plot.box, -2 * axis.size), axis.box));
  const isWritten = outer.some(({ kind }) => kind === "numbers");
  const axes = outer.filter(({ rungs }) => !isWritten || rungs[0]!.word);
  return merged([{ ...plot, axes }]);
}

/** The surest axes go first, so that a row of titles or a paragraph's lines cannot tie two charts together. */
function plotsWithAxes(ladders: readonly Ladder[], sheet: Sheet): Plot[] {
  const axes = ladders.flatMap((ladder) => axesAlong(ladder, sheet)).filter((axis) => weightOf(axis) > 0);
  const strength = (axis: Axis): number => weightOf(axis) + Math.min(axis.rungs.length, 9) / 100;
  let groups: Plot[][] = [];
  for (const axis of axes.sort((a, b) => strength(b) - strength(a))) {
    const seed = { box: spread(axis.drawing, axis.box, sheet), axes: [axis], size: axis.size };
    const met = groups.filter((group) => group.some((member) => meet(member, seed)));
    const isSure = weightOf(axis) >= 2;
    const fits = (group: Plot[]): boolean => encloses(grow(boxOfAll(group), 2 * axis.size), seed.box);
    const ties = met.filter((group) => weightOf(group[0]!.axes[0]!) >= 2).length > 1;
    const isWelcome = isSure || (!ties && weightOf(axis) > 0.5) || (met.length === 1 && fits(met[0]!));
    // A frame around a whole chart holds the labels of its best axis.
    const isFrame = met.some((group) => !fits(group) && encloses(seed.box, group[0]!.axes[0]!.box));
    if (isWelcome && !isFrame) groups = [...groups.filter((group) => !met.includes(group)), [...met.flat(), seed]];
  }
  return groups.map((group) => withOuterAxes(merged(group))).filter((plot) => isChart(plot, sheet));
}

/** In no order. */
export function plotsOf(sheet: Sheet): Plot[] {
  const ladders = laddersOf(sheet.labels);
  const plots = plotsWithAxes(ladders, sheet);
  const overlapping = (plot: Plot): Plot[] => plots.filter(({ box }) => overlapShare(box, plot.box) >= 0.3);
  for (const corner of cornersOf(ladders).filter((plot) => isChart(plot, sheet))) {
    const [known, ...more] = overlapping(corner);
    // Faint grid lines leave a plot that covers only part of its axes.
    const isPart = known?.axes.some(({ rungs }) => corner.axes.some((axis) => axis.rungs.includes(rungs[0]!)));
    if (!known) plots.push(corner);
    else if (isPart && more.length === 0 && areaOf(known.box) < 0.8 * areaOf(corner.box))
      Object.assign(known, { ...corner, box: boxOfAll([known, corner]) });
  }
  for (const plot of [...twinsOf(plots, sheet), ...barPlotsOf(sheet), ...piesOf(sheet)]) {
    if (overlapping(plot).length === 0) plots.push(plot);
  }
  return plots.flatMap((plot) => splitPanels(plot, sheet));
}
