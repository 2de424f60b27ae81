import {
  type Box,
  centreOf,
  encloses,
  gapBetween,
  grow,
  heightOf,
  holds,
  intersectionOf,
  type Position,
  unionOf,
  widthOf,
} from "@unchart/table";
import { type Caption, captionsFor, captionsIn } from "./captions.ts";
import type { Label } from "./labels.ts";
import { explains, type Legend, legendsOf } from "./legends.ts";
import { labelledBox, marginsOf } from "./margins.ts";
import type { Plot } from "./plots.ts";
import { proseIn } from "./prose.ts";
import { groundOf, type Sheet } from "./sheet.ts";
import { DIRECTIONS, type Direction, inLine, lengthOf, overlapOf, withSpan } from "./spans.ts";

/** A part of the sheet and how far it moves to take its place in a figure. */
export interface Cutting {
  box: Box;
  shift: Position;
}

/** How to make one figure out of a sheet. */
export interface Layout {
  plot: Plot;
  /** The plot with its own labels. */
  box: Box;
  /** What reaches into the box from its neighbours. */
  strays: Box[];
  /** The labels and the legend that it shares with other panels. */
  borrowed: Cutting[];
  caption?: Caption;
}

interface Panel {
  plot: Plot;
  own: Box[];
  caption?: Caption;
}

/** In digit heights. */
const PADDING = 0.8;
const FARTHEST_LEGEND = 9;

function boxOf({ plot, own }: Panel): Box {
  return unionOf([plot.box, ...own]);
}

/** What lies outside the plots and may belong to one: no prose, and nothing in a box of its own, such as a listing. */
function looseItems(sheet: Sheet, plots: readonly Plot[], labels: readonly Label[], legends: readonly Legend[]): Box[] {
  const isOutside = (box: Box): boolean => plots.every((plot) => gapBetween(plot.box, box) > -plot.size);
  const size = Math.max(...plots.map((plot) => plot.size));
  const isSmall = (box: Box): boolean => widthOf(box) < 16 * size && heightOf(box) < 30 * size;
  const graphics = sheet.graphics.filter(isOutside);
  const closed = [...graphics.filter((box) => !isSmall(box)), ...legends.map(({ box }) => grow(box, 2))];
  return [...labels.map(({ box }) => box), ...sheet.keys, ...graphics.filter(isSmall)].filter(
    (item) => plots.every((plot) => !encloses(plot.box, item)) && !closed.some((box) => encloses(box, item)),
  );
}

/** The labels of the nearest panel below, or to the left, for a panel that has none on that side. */
function borrowedAxis(panel: Panel, panels: readonly Panel[], direction: Direction): Cutting[] {
  const { box, size } = panel.plot;
  const hasAxis = ({ plot }: Panel): boolean => plot.axes.some((axis) => axis.direction === direction);
  const edge = ({ plot }: Panel): number => (direction === "across" ? plot.box.bottom : -plot.box.left);
  const hasOwnLabels = (direction === "across" ? boxOf(panel).bottom : -boxOf(panel).left) - edge(panel) > size;
  if (
    hasAxis(panel) ||
    (direction === "down" && hasOwnLabels) ||
    panel.own.filter((item) => item.top > box.bottom).length > (direction === "across" ? 1 : Infinity)
  )
    return [];
  const inRow = panels.filter((other) => edge(other) > edge(panel) && inLine(other.plot.box, box, direction, size));
  let last = panel;
  for (const next of inRow.sort((a, b) => edge(a) - edge(b))) {
    if (gapBetween(last.plot.box, next.plot.box) > 6 * size || next.caption !== panel.caption) return [];
    if (hasAxis(next)) return [stripOf(next, panel, direction)];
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
function adjoins({ box }: Legend, panel: Panel, panels: readonly Panel[]): boolean {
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

function sharedLegend(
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

function movedBox({ box, shift: [x, y] }: Cutting): Box {
  return { left: box.left + x, top: box.top + y, right: box.right + x, bottom: box.bottom + y };
}

/** All that the figure covers, with the borrowed parts in their new places. */
export function extentOf({ box, borrowed }: Pick<Layout, "box" | "borrowed">): Box {
  return unionOf([box, ...borrowed.map(movedBox)]);
}

function straysIn(box: Box, panel: Panel, panels: readonly Panel[], text: readonly Box[]): Box[] {
  const others = panels.filter((other) => other !== panel).flatMap(({ plot, own }) => [plot.box, ...own]);
  const isStray = (item: Box): boolean =>
    gapBetween(item, box) < 0 && !holds(panel.plot.box, centreOf(item)) && !panel.own.includes(item);
  return [...others, ...text].filter(isStray);
}

function inReadingOrder(a: Layout, b: Layout): number {
  const [first, second] = [a.plot.box, b.plot.box];
  const isOneRow = overlapOf(first, second, "down") > Math.min(heightOf(first), heightOf(second)) / 2;
  return isOneRow ? first.left - second.left : first.top - second.top;
}

/** `hidden` is text that is not drawn but may hold captions. */
export function layoutsOf(sheet: Sheet, plots: readonly Plot[], hidden: readonly Label[]): Layout[] {
  if (plots.length === 0) return [];
  const rungs = new Set(plots.flatMap(({ axes }) => axes.flatMap((axis) => axis.rungs)));
  const captions = captionsIn([...sheet.labels.filter((label) => !rungs.has(label)), ...hidden]);
  const isCaption = (label: Label): boolean => captions.some(({ box }) => holds(box, centreOf(label.box)));
  const prose = proseIn(sheet.labels);
  const body = [...prose].filter((line) => !isCaption(line) && !rungs.has(line));
  const labels = sheet.labels.filter((label) => !prose.has(label) && !isCaption(label));
  const ticks = new Set(
    plots.flatMap(({ axes }) => axes.flatMap((axis) => (axis.kind !== "names" && axis.ticked ? axis.rungs : []))),
  );
  const legends = legendsOf(
    sheet,
    labels.filter((label) => !ticks.has(label)),
  );
  const margins = marginsOf(plots, looseItems(sheet, plots, labels, legends), sheet);
  const chosen = captionsFor(
    plots.map(({ box }) => box),
    captions,
    body,
  );
  const panels = plots.map((plot, index): Panel => ({ plot, own: margins[index]!, caption: chosen[index] }));
  const adjoining = panels.map((panel) => legends.filter((legend) => adjoins(legend, panel, panels)));
  const text = [...body, ...captions.flatMap(({ lines }) => lines)].map(({ box }) => box);

  return panels
    .map((panel, index): Layout => {
      const { plot, caption } = panel;
      const padding = PADDING * plot.size;
      const whole = unionOf([boxOf(panel), ...adjoining[index]!.map(({ box }) => box)]);
      const box = intersectionOf(grow(whole, padding), groundOf(labelledBox(plot), sheet));
      const borrowed = DIRECTIONS.flatMap((direction) => borrowedAxis(panel, panels, direction));
      const legend = adjoining[index]!.length === 0 ? sharedLegend(panel, panels, legends, sheet) : undefined;
      if (legend) {
        const strip = grow(legend.box, 3);
        borrowed.push({
          box: strip,
          shift: [plot.box.left - strip.left, extentOf({ box, borrowed }).bottom + padding - strip.top],
        });
      }
      return { plot, box, strays: straysIn(box, panel, panels, text), borrowed, caption };
    })
    .sort(inReadingOrder);
}
