import {
  areaOf,
  type Box,
  centreOf,
  encloses,
  gapBetween,
  grow,
  heightOf,
  holds,
  intersectionOf,
  unionOf,
  widthOf,
} from "@unchart/table";
import { type Caption, captionsFor, captionsIn } from "./captions.ts";
import type { Label } from "./labels.ts";
import { type Legend, legendsOf } from "./legends.ts";
import { labelledBox, marginsOf } from "./margins.ts";
import type { Plot } from "./plots.ts";
import { proseIn } from "./prose.ts";
import { adjoins, borrowedAxis, boxOf, type Cutting, PADDING, type Panel, sharedLegend } from "./sharing.ts";
import { groundOf, type Sheet } from "./sheet.ts";
import { DIRECTIONS, overlapOf } from "./spans.ts";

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

/** Sorts a sheet's text into captions, the prose around the figures, and the labels that are left. */
function textOf(
  sheet: Sheet,
  plots: readonly Plot[],
  hidden: readonly Label[],
): { captions: Caption[]; prose: Label[]; labels: Label[] } {
  const rungs = new Set(plots.flatMap(({ axes }) => axes.flatMap((axis) => axis.rungs)));
  const captions = captionsIn([...sheet.labels.filter((label) => !rungs.has(label)), ...hidden]);
  const rest = sheet.labels.filter((label) => !captions.some(({ box }) => holds(box, centreOf(label.box))));
  const prose = proseIn(rest.filter((label) => !rungs.has(label)));
  return { captions, prose: [...prose], labels: rest.filter((label) => !prose.has(label)) };
}

/** A tick mark beside its label would pass for a swatch beside its name. */
function withoutTickLabels(labels: readonly Label[], plots: readonly Plot[]): Label[] {
  const scales = plots.flatMap(({ axes }) => axes).filter(({ kind, ticked }) => kind !== "names" && ticked);
  const ticks = new Set(scales.flatMap(({ rungs }) => rungs));
  return labels.filter((label) => !ticks.has(label));
}

/** A picture that holds this chart and nothing else is the chart, to its edges. */
function picturesOf(plot: Plot, plots: readonly Plot[], pictures: readonly Box[]): Box[] {
  const isOwn = (picture: Box): boolean =>
    encloses(grow(picture, plot.size), labelledBox(plot)) &&
    areaOf(picture) < 4 * areaOf(labelledBox(plot)) &&
    plots.every((other) => other === plot || gapBetween(other.box, picture) > 0);
  return pictures.filter(isOwn);
}

/** `hidden` is text that is not drawn but may hold captions, and `pictures` are those placed on the page. */
export function layoutsOf(
  sheet: Sheet,
  plots: readonly Plot[],
  hidden: readonly Label[],
  pictures: readonly Box[],
): Layout[] {
  if (plots.length === 0) return [];
  const { captions, prose, labels } = textOf(sheet, plots, hidden);
  const legends = legendsOf(sheet, withoutTickLabels(labels, plots));
  const items = looseItems(sheet, plots, labels, legends);
  const margins = marginsOf(plots, items, sheet);
  const chosen = captionsFor(
    plots.map(({ box }) => box),
    captions,
    prose,
  );
  const panels = plots.map((plot, index): Panel => ({ plot, own: margins[index]!, caption: chosen[index] }));
  const text = [...prose, ...captions.flatMap(({ lines }) => lines)].map(({ box }) => box);

  function layoutOf(panel: Panel): Layout {
    const { plot, caption } = panel;
    const padding = PADDING * plot.size;
    const adjoining = legends.filter((legend) => adjoins(legend, panel, panels));
    const whole = unionOf([boxOf(panel), ...adjoining.map(({ box }) => box)]);
    const isCut = (item: Box): boolean => gapBetween(item, whole) < 0 && !margins.some((own) => own.includes(item));
    const padded = grow(unionOf([whole, ...items.filter(isCut)]), padding);
    const box = unionOf([
      intersectionOf(padded, groundOf(labelledBox(plot), sheet)),
      ...picturesOf(plot, plots, pictures),
    ]);
    const borrowed = DIRECTIONS.flatMap((direction) => borrowedAxis(panel, panels, direction));
    const legend = adjoining.length === 0 ? sharedLegend(panel, panels, legends, sheet) : undefined;
    if (legend) {
      const strip = grow(legend.box, padding / 2);
      const top = extentOf({ box, borrowed }).bottom + padding;
      borrowed.push({ box: strip, shift: [plot.box.left - strip.left, top - strip.top] });
    }
    return { plot, box, strays: straysIn(box, panel, panels, text), borrowed, caption };
  }
  return panels.map(layoutOf).sort(inReadingOrder);
}
