// Gives each plot the text and the legend that are its own, and those that it shares with a neighbour.

import {
  areaOf,
  type Box,
  centreOf,
  gapBetween,
  gapX,
  gapY,
  groupBy,
  grow,
  heightOf,
  holds,
  leastBy,
  median,
  type Raster,
  type Role,
  shareIn,
  unionOf,
  widthOf,
} from "@unchart/table";
import type { Shape } from "../drawing/shapes.ts";
import type { Elements, Plot, Text } from "../perceive/elements.ts";
import { NOTE_START } from "../perceive/texts.ts";
import { isUpright, overlapOf, type Side, spanOf } from "../spans.ts";
import { boxOfAll, isLegible } from "./labels.ts";
import { columnsOf, hasTwins, type Legend, legendOf, legendsOf, shareShown } from "./legends.ts";
import { withSubcaptionAsTitle } from "./prose.ts";
import { tableBeside } from "./tables.ts";
import { alongItsLabels, type TickTexts, tickTextsOf } from "./tick-labels.ts";

export interface Panel {
  plot: Plot;
  ticks: TickTexts;
  /** Its other text: titles, values, names and notes. */
  texts: Text[];
  /** The text in the rows of a forest plot. */
  table: Text[];
  legends: Legend[];
  /** The panels whose labels serve this one's axes too. */
  lenders: Partial<Record<Side, Panel>>;
  /** A neighbour's legend, or a whole figure's, that names this panel's marks. */
  borrowed?: Legend;
  isLegendShared: boolean;
}

/** The plot with its tick labels. */
function axesBoxOf({ plot, ticks }: Panel): Box {
  return boxOfAll([plot, ...Object.values(ticks).flat()]);
}

export function extentOf(panel: Panel): Box {
  return unionOf([axesBoxOf(panel), boxOfAll([...panel.texts, ...panel.table, ...panel.legends])]);
}

/** How unlikely the text is to be the panel's, in about heights of the text. */
function costOf(text: Text, panel: Panel): number {
  const { box, centre, height, role, angle } = text;
  const [plot, whole] = [panel.plot.box, axesBoxOf(panel)];
  const gap = Math.max(0, gapBetween(box, whole)) / height;
  const aside = (upright: boolean): number =>
    Math.max(0, -overlapOf(spanOf(box, upright), spanOf(whole, upright))) / height;
  if (role === "title")
    return centre[1] > plot.top + 0.3 * heightOf(plot) || aside(false) > 4 ? 14 + 2 * gap : gap + 3 * aside(false);
  if (role === "panel-letter")
    return (
      Math.hypot(
        Math.max(0, box.left - plot.left) / 2 + Math.max(0, gapX(box, whole)),
        Math.max(0, box.top - plot.top) + Math.max(0, gapY(box, whole)) / 2,
      ) / height
    );
  if (role === "axis-title" || role === "tick-group") {
    const isUnusual = angle === 0 ? centre[1] < plot.top : centre[0] > plot.right && !panel.ticks.right;
    return 1.5 * gap + 4 * aside(angle !== 0) + (isUnusual ? 1.5 : 0);
  }
  // Of a plot and its inset, the inset has the better claim.
  if (holds(plot, centre)) return -1 / areaOf(plot);
  return (
    (panel.plot.look === "pie" || role === "legend-label" ? 1.2 : 2) * (Math.max(0, gapBetween(box, plot)) / height)
  );
}

const FURTHEST_TEXT = 20;

/** In heights of the text: how far each may stand from the rest of its panel. */
const WIDEST_GAPS: Partial<Record<Role, number>> = { title: 4.5, "panel-letter": 6, "axis-title": 6, "tick-group": 4 };

/** A panel takes its text from the plot outwards, and leaves what stands apart from all the rest. */
function giveTexts(panels: readonly Panel[], texts: readonly Text[]): void {
  const owners = texts.map((text) => leastBy(panels, (panel) => costOf(text, panel), FURTHEST_TEXT));
  for (const panel of panels) {
    const own = texts.filter((_, index) => owners[index] === panel);
    let extent = extentOf(panel);
    for (const text of own.sort((a, b) => gapBetween(a.box, panel.plot.box) - gapBetween(b.box, panel.plot.box))) {
      const widest = panel.plot.look === "pie" ? 10 : (WIDEST_GAPS[text.role] ?? 3);
      if (gapBetween(text.box, extent) > widest * text.height) continue;
      panel.texts.push(withSubcaptionAsTitle(text));
      extent = unionOf([extent, text.box]);
    }
  }
}

function legendCost(legend: Legend, panel: Panel, raster: Raster, titles: readonly Text[]): number {
  const { height } = legend.keys[0]!.label;
  const whole = axesBoxOf(panel);
  const gap = Math.max(0, gapBetween(legend.box, whole)) / height;
  if (gap > 2 * FURTHEST_TEXT) return Infinity;
  const between = {
    ...legend.box,
    top: Math.min(legend.box.bottom, whole.bottom),
    bottom: Math.max(legend.box.top, whole.top),
  };
  const isCutOff = titles.some(
    ({ centre }) =>
      centre[1] > between.top && centre[1] < between.bottom && centre[0] > whole.left && centre[0] < whole.right,
  );
  const aside =
    gapX(legend.box, whole) > 0 && gapY(legend.box, whole) > 0 ? 4 : centreOf(legend.box)[0] < whole.left ? 3 : 0;
  const isInside = shareIn(legend.box, panel.plot.box) > 0.5;
  return (
    gap +
    aside +
    (isCutOff ? 8 : 0) +
    12 * (1 - shareShown(legend, raster, panel.plot.box)) -
    (isInside ? 6 + 1e4 / areaOf(panel.plot.box) : 0)
  );
}

/** The legends of panels side by side may run together. One that is for all of them has colours that they all show. */
function parted(legend: Legend, panels: readonly Panel[], raster: Raster): Legend[] {
  const columns = columnsOf(legend);
  const ownerOf = ({ box }: Legend): Panel | undefined =>
    leastBy(
      panels,
      (panel) =>
        4 * Math.max(0, gapX(grow(box, -0.3 * widthOf(box)), axesBoxOf(panel))) +
        Math.max(0, gapY(box, axesBoxOf(panel))),
    );
  const parts = groupBy(columns, ownerOf);
  const isShared =
    parts.length < 2 ||
    (!hasTwins(legend) && parts.every(([column]) => shareShown(legend, raster, ownerOf(column!)!.plot.box) > 0.55));
  return isShared ? [legend] : parts.map((part) => legendOf(part.flatMap(({ keys }) => keys)));
}

/** Whether two plots stand in one row, or one column, and are as long that way. */
function areAbreast(a: Panel, b: Panel, upright: boolean): boolean {
  const [own, other] = [spanOf(a.plot.box, upright), spanOf(b.plot.box, upright)];
  return own.every((end, index) => Math.abs(end - other[index]!) < 0.07 * (own[1] - own[0]) + 2);
}

function lenderOf(panel: Panel, panels: readonly Panel[], side: "left" | "bottom"): Panel | undefined {
  const upright = isUpright(side);
  const isLabelled = (each: Panel): boolean =>
    Object.keys(each.ticks).some((own) => isUpright(own as Side) === upright);
  const isForValues = upright !== ["lying-bars", "forest"].includes(panel.plot.look);
  const printsValues = panel.texts.filter(({ role, text }) => role === "value" && /\d/.test(text)).length >= 2;
  if (isLabelled(panel) || panel.plot.look === "pie" || (isForValues && printsValues)) return undefined;
  const row = panels.filter((other) => other !== panel && areAbreast(panel, other, upright));
  const isLying = ({ plot }: Panel): boolean => plot.look === "lying-bars";
  const gapTo = (other: Panel): number =>
    gapBetween(other.plot.box, panel.plot.box) * (other.plot.box[side] < panel.plot.box[side] === upright ? 1 : 3);
  const lender = leastBy(
    row.filter((other) => other.ticks[side] && isLying(other) === isLying(panel)),
    gapTo,
  );
  const size = (upright ? widthOf : heightOf)(panel.plot.box);
  return lender && row.some((other) => gapBetween(other.plot.box, panel.plot.box) < 0.6 * size) ? lender : undefined;
}

function haveSameRows(a: Panel, b: Panel): boolean {
  const [own, other] = [a, b].map(({ ticks }) =>
    ticks.bottom
      ?.map(({ text }) => text)
      .sort()
      .join(),
  );
  return own === other;
}

/** A caption or a source note between two plots makes them two figures. */
function areOneFigure(a: Panel, b: Panel, prose: readonly Text[]): boolean {
  const [upper, lower] = [a.plot.box, b.plot.box].sort((one, other) => one.top - other.top) as [Box, Box];
  const isBetween = ({ box, text }: Text): boolean =>
    box.top > upper.bottom && box.bottom < lower.top && gapX(box, unionOf([upper, lower])) < 0 && NOTE_START.test(text);
  return !prose.some(isBetween);
}

function borrowLegend(panel: Panel, panels: readonly Panel[], raster: Raster): void {
  if (panel.legends.length > 0 || panel.texts.filter(({ role }) => role === "mark-name").length > 1) return;
  const size = Math.max(widthOf(panel.plot.box), heightOf(panel.plot.box));
  const owners = panels.filter(({ legends }) => legends.length > 0);
  // Where several panels have a legend in their own plot, each is for that panel alone, unless they also share axes.
  const isOnOffer = (owner: Panel, { box }: Legend): boolean =>
    owners.length === 1 ||
    Object.values(panel.lenders).includes(owner) ||
    Object.values(owner.lenders).includes(panel) ||
    (shareIn(box, owner.plot.box) < 0.1 && haveSameRows(owner, panel));
  const offers = owners.flatMap((owner) =>
    owner.legends.flatMap((legend) => (isOnOffer(owner, legend) ? { owner, legend } : [])),
  );
  const best = leastBy(
    offers,
    ({ owner, legend }) => {
      const isLined = ({ plot }: Panel): boolean => ["lines", "scatter", "survival"].includes(plot.look);
      const isSibling = owner.plot.look === panel.plot.look || (isLined(owner) && isLined(panel));
      const shown = isSibling && legend.keys.length > 1 ? shareShown(legend, raster, panel.plot.box) : 0;
      return shown < 0.59 ? Infinity : gapBetween(legend.box, panel.plot.box) / size + 3 * (1 - shown);
    },
    4,
  );
  if (!best) return;
  panel.borrowed = best.legend;
  panel.isLegendShared = true;
  best.owner.isLegendShared ||= shareIn(best.legend.box, best.owner.plot.box) < 0.5;
}

/** A pie has no axes, so a plot with numbers along two sides is none. */
function asSeenWith(plot: Plot, ticks: TickTexts): Pick<Panel, "plot" | "ticks"> {
  if (plot.look !== "pie") return { plot, ticks };
  const hasAxes =
    Object.values(ticks).filter((row) => row.filter(({ role }) => role.endsWith("tick")).length > 2).length > 1;
  return hasAxes ? { plot: { ...plot, look: "areas" }, ticks } : { plot, ticks: {} };
}

/** A panel for each plot. */
export function panelsOf(
  raster: Raster,
  { plots: seen, texts, swatches }: Elements,
  shapes: readonly Shape[],
): Panel[] {
  const plots = seen.map((plot) => alongItsLabels(plot, seen, texts));
  const tables = plots.map((plot) => tableBeside(plot, plots, texts));
  const inTables = new Set(tables.flat().filter(({ role }) => role !== "x-tick"));
  const legends = legendsOf(
    raster,
    swatches,
    texts.filter((text) => !inTables.has(text)),
    shapes,
    plots,
  );
  const inLegends = new Set(legends.flatMap(({ keys }) => keys.flatMap(({ label }) => label.lines)));
  const free = texts.filter((text) => !inLegends.has(text) && !inTables.has(text) && text.text !== "");
  const panels = tickTextsOf(plots, free).map(
    (ticks, index): Panel => ({
      ...asSeenWith(tables[index]!.length > 0 ? { ...plots[index]!, look: "forest" } : plots[index]!, ticks),
      table: tables[index]!.filter((text) => inTables.has(text)),
      texts: [],
      legends: [],
      lenders: {},
      isLegendShared: false,
    }),
  );
  const onAxes = new Set(panels.flatMap(({ ticks }) => Object.values(ticks).flat()));
  const isOfChart = (text: Text): boolean =>
    text.role !== "prose" ||
    plots.some(
      ({ box, look }) =>
        holds(grow(box, (look === "pie" ? 14 : 1) * text.height), text.centre) &&
        text.length < 22 * text.height &&
        (text.roles.prose < 0.97 || look === "pie"),
    );
  const titles = free.filter(({ role }) => role === "title");
  for (const legend of legends.flatMap((each) => parted(each, panels, raster)))
    leastBy(
      panels,
      (panel) => legendCost(legend, panel, raster, titles),
      legend.keys.length > 1 ? Infinity : 14,
    )?.legends.push(legend);
  giveTexts(
    panels,
    free.filter((text) => !onAxes.has(text) && isOfChart(text) && isLegible(text)),
  );
  const prose = texts.filter(({ role }) => role === "prose");
  const siblingsOf = (panel: Panel): Panel[] => panels.filter((other) => areOneFigure(panel, other, prose));
  for (const panel of panels) {
    for (const side of ["left", "bottom"] as const) {
      const lender = lenderOf(panel, siblingsOf(panel), side);
      if (lender) panel.lenders[side] = lender;
    }
  }
  for (const panel of panels) borrowLegend(panel, siblingsOf(panel), raster);
  return panels;
}

/** The height of a panel's labels. */
export function textHeightOf({ ticks, texts, legends, plot }: Panel): number {
  const labels = Object.values(ticks).flat();
  const numbers = labels.filter(({ number }) => number);
  const all =
    numbers.length > 1
      ? numbers
      : [...labels, ...texts, ...legends.flatMap(({ keys }) => keys.map(({ label }) => label))];
  return median(all.map(({ height }) => height)) || heightOf(plot.box) / 25;
}
