import { type Box, gapBetween, grow, type Position, unionOf } from "@unchart/table";
import type { Caption } from "./captions.ts";
import { isStroke } from "./labels.ts";
import { explains, type Legend } from "./legends.ts";
import { WIDEST_GUTTER } from "./panels.ts";
import type { Plot } from "./plots.ts";
import type { Sheet } from "./sheet.ts";
import { DIRECTIONS, type Direction, inLine, lengthOf, overlapOf, withSpan } from "./spans.ts";

/** A part of the sheet and how far it moves to take its place in a figure. */
export interface Cutting {
  box: Box;
  shift: Position;
}

/** A plot with the labels and titles that are its alone. */
export interface Panel {
  plot: Plot;
  own: Box[];
  caption?: Caption;
}

/** In digit heights. */
export const PADDING = 0.8;
const FARTHEST_LEGEND = 9;

export function boxOf({ plot, own }: Panel): Box {
  return unionOf([plot.box, ...own]);
}

function hasLabels({ plot: { box, axes, size }, own }: Panel, direction: Direction): boolean {
  const isOnSide = (item: Box): boolean => {
    const gap = direction === "across" ? item.top - box.bottom : box.left - item.right;
    return gap > -size / 2 && gap < 2.5 * size && overlapOf(item, box, direction) > 0 && !isStroke(item);
  };
  return axes.some((axis) => axis.direction === direction) || own.filter(isOnSide).length >= 2;
}

/** The labels of the nearest panel below, or to the left, for a panel that has none on that side. */
export function borrowedAxis(panel: Panel, panels: readonly Panel[], direction: Direction): Cutting[] {
  const { box, size } = panel.plot;
  if (hasLabels(panel, direction)) return [];
  const edge = ({ plot }: Panel): number => (direction === "across" ? plot.box.bottom : -plot.box.left);
  const inRow = panels.filter(
    (other) => edge(other) > edge(panel) && inLine(other.plot.box, box, direction, 1.5 * size),
  );
  let last = panel;
  for (const next of inRow.sort((a, b) => edge(a) - edge(b))) {
    if (gapBetween(last.plot.box, next.plot.box) > WIDEST_GUTTER * size || next.caption !== panel.caption) return [];
    if (next.plot.axes.some((axis) => axis.direction === direction)) return [stripOf(next, panel, direction)];
    last = next;
  }
  return [];
}

/** The lender's margin with its tick marks, moved up against the borrower's plot. */
function stripOf(lender: Panel, borrower: Panel, direction: Direction): Cutting {
  const { size, axes } = lender.plot;
  const outer = grow(boxOf(lender), PADDING * size);
  const labels = unionOf(axes.filter((axis) => axis.direction === direction).map((axis) => axis.box));
  const [from, to] = [lender.plot.box, borrower.plot.box];
  if (direction === "across") {
    const top = Math.min(from.bottom, labels.top - 2);
    return { box: withSpan(outer, "down", [top, outer.bottom]), shift: [0, to.bottom - top + 1] };
  }
  const right = Math.max(from.left, labels.right + 2);
  return { box: withSpan(outer, "across", [outer.left, right]), shift: [to.left - right - 1, 0] };
}

/** True when a legend lies in the panel, or straight beside, above or below it. */
export function adjoins({ box }: Legend, panel: Panel, panels: readonly Panel[]): boolean {
  const [outer, { size }] = [boxOf(panel), panel.plot];
  const gap = gapBetween(box, outer);
  const isSquareOn = DIRECTIONS.some((way) => overlapOf(box, grow(outer, 3 * size), way) >= lengthOf(box, way));
  return (
    isSquareOn &&
    gap < FARTHEST_LEGEND * size &&
    panels.every((other) => gapBetween(box, other.plot.box) >= gapBetween(box, panel.plot.box))
  );
}

/** The panels of one figure: those under one caption or, with none, those close by. */
function kinOf(panel: Panel, panels: readonly Panel[]): Panel[] {
  const kin = [panel];
  for (const member of kin) {
    const isKin = (other: Panel): boolean =>
      other.caption === panel.caption && gapBetween(boxOf(other), boxOf(member)) < 6 * panel.plot.size;
    kin.push(...panels.filter((other) => !kin.includes(other) && isKin(other)));
  }
  return kin;
}

/** The nearest legend of the panel's figure whose colours the panel uses. */
export function sharedLegend(
  panel: Panel,
  panels: readonly Panel[],
  legends: readonly Legend[],
  sheet: Sheet,
): Legend | undefined {
  const whole = unionOf(kinOf(panel, panels).map(boxOf));
  const near = legends.filter(({ box }) => gapBetween(box, whole) < FARTHEST_LEGEND * panel.plot.size);
  const away = ({ box }: Legend): number => gapBetween(box, panel.plot.box);
  return near.sort((a, b) => away(a) - away(b)).find((legend) => explains(legend, panel.plot.box, sheet));
}
