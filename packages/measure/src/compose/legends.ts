import {
  type Box,
  centreOf,
  clustersOf,
  gapBetween,
  gapX,
  gapY,
  holds,
  leastBy,
  mean,
  type Raster,
  runsBy,
  shareIn,
  unionOf,
  wholePixels,
  widthOf,
} from "@unchart/table";
import type { Shape } from "../drawing/shapes.ts";
import type { Plot, Text } from "../perceive/elements.ts";
import { chroma, distance, distanceAt } from "../pixels/colour.ts";
import { lookDistance, swatchLook } from "../pixels/look.ts";
import { atFullLength, findKeys, isSwatchFirst, type Key } from "./legend-keys.ts";
import { swatchesOf } from "./legend-swatches.ts";

export interface Legend {
  keys: Key[];
  box: Box;
}

function inReadingOrder(keys: readonly Key[]): Key[] {
  const height = keys[0]!.label.height;
  return runsBy(keys, ({ swatch }) => centreOf(swatch)[1], 0.6 * height).flatMap((row) =>
    row.sort((a, b) => a.swatch.left - b.swatch.left),
  );
}

/** Gathers the entries that stand together, and drops what only looks like a legend. */
export function legendsOf(
  raster: Raster,
  seen: readonly Box[],
  allTexts: readonly Text[],
  shapes: readonly Shape[],
  plots: readonly Plot[],
): Legend[] {
  const texts = allTexts.filter(({ text }) => text !== "");
  const keys = findKeys(raster, swatchesOf(seen, texts, shapes), texts, shapes);
  const areTogether = (a: Key, b: Key): boolean =>
    isSwatchFirst(a) === isSwatchFirst(b) &&
    gapBetween(a.box, b.box) <
      Math.max(a.label.height, b.label.height) *
        (areInColumn(a, b) ? 4 : areInRow(a, b) ? (a.shape === b.shape ? 13 : 7) : 2);
  const legends = clustersOf(keys, areTogether)
    .filter((own) => isLegend(own, raster))
    .map((own) => legendOf(atFullLength(raster, own)));
  // A link with its icon, a logo or a bullet looks like an entry too. It stands apart, or beside a plot that has a fuller legend.
  const isDoubtful = ({ keys: own }: Legend): boolean =>
    own.length === 1 ||
    !own.some(isSwatchFirst) ||
    beliefIn(own) < (own.length === 2 && own[0]!.shape !== own[1]!.shape ? 0.95 : 0.6);
  const isAtPlot = (legend: Legend): boolean => {
    const { height } = legend.keys[0]!.label;
    // Off a corner of the plot stands what is about the picture, such as its credit.
    const away = ({ box }: Plot): number =>
      gapBetween(box, legend.box) +
      2 * Math.max(0, Math.min(gapX(box, legend.box) + 3 * height, gapY(box, legend.box)));
    const isIcon = legend.keys.every((key) => !isSwatchFirst(key) && key.shape === "marker");
    const plot = leastBy(plots, away, (isIcon ? 2 : 7) * height);
    const isOutdone = legends.some(
      (other) =>
        !isDoubtful(other) &&
        leastBy(plots, ({ box }) => gapBetween(box, other.box)) === plot &&
        gapBetween(other.box, legend.box) > 3 * height,
    );
    return (
      plot !== undefined &&
      (plot.look !== "pie" || legend.keys.length > 1) &&
      (!isOutdone || legend.keys[0]!.shapes.length > 0 || gapBetween(plot.box, legend.box) < 0)
    );
  };
  // The labels round a pie may have a bullet or the end of a leader before them.
  const arePieLabels = ({ keys: own, box }: Legend): boolean =>
    beliefIn(own) < 0.85 &&
    leastBy(plots, (plot) => gapBetween(plot.box, box))?.look === "pie" &&
    texts.filter(({ role }) => role === "mark-name").length >= own.length;
  // So has the label of a point, in a plot of several such. They keep to no row or column.
  const isLoose = ({ keys: own }: Legend): boolean =>
    own.every((key) => key.shape !== "line" && !own.some((other) => other !== key && areAligned(key, other)));
  const arePointLabels = (legend: Legend): boolean => {
    const plot = plots.find(
      ({ box, look }) => !look.endsWith("bars") && look !== "pie" && shareIn(legend.box, box) > 0.5,
    );
    const ordered = legends
      .filter((other) => !isLoose(other))
      .flatMap((other) => other.keys.flatMap(({ label }) => label.lines));
    const isLabel = (text: Text): boolean =>
      holds(plot!.box, text.centre) &&
      !text.role.endsWith("tick") &&
      !/[=<]/.test(text.text) &&
      !ordered.includes(text);
    return plot !== undefined && isLoose(legend) && texts.filter(isLabel).length >= 4;
  };
  return legends.filter(
    (legend) => !arePieLabels(legend) && !arePointLabels(legend) && (!isDoubtful(legend) || isAtPlot(legend)),
  );
}

function beliefIn(keys: readonly Key[]): number {
  return mean(keys.map(({ label }) => label.lines[0]!.roles["legend-label"]));
}

/** Short lying bars with their values look like a legend, but their swatches are all of one look or of many lengths. A lone entry must be plain. */
function isLegend(keys: readonly Key[], raster: Raster): boolean {
  const belief = beliefIn(keys);
  const widths = keys.map(({ swatch }) => widthOf(swatch));
  const looks = keys.map(({ swatch }) => swatchLook(raster, swatch));
  const areNumbers =
    keys.filter(({ label }) => label.lines.every(({ number }) => number !== undefined)).length > 0.7 * keys.length;
  const areBars =
    keys.every(({ shape }) => shape === "patch") && looks.every((look) => lookDistance(look, looks[0]!) < 30);
  if (
    areNumbers &&
    (areBars ||
      belief < (keys.every(({ shape }) => shape === "marker") ? 0.3 : 0.75) ||
      keys.length === 1 ||
      Math.max(...widths) > 1.4 * Math.min(...widths) + 2)
  )
    return false;
  return keys.length > 1 || belief > 0.2;
}

/** Set as exactly as a program sets the entries of a legend. */
function areAligned(a: Key, b: Key): boolean {
  const [one, other] = [centreOf(a.swatch), centreOf(b.swatch)];
  return (
    Math.min(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]), Math.abs(a.label.box.left - b.label.box.left)) <
    0.25 * a.label.height
  );
}

function areInColumn(a: Key, b: Key): boolean {
  return (
    Math.min(Math.abs(a.swatch.left - b.swatch.left), Math.abs(centreOf(a.swatch)[0] - centreOf(b.swatch)[0])) <
    a.label.height
  );
}

function areInRow(a: Key, b: Key): boolean {
  return Math.abs(centreOf(a.swatch)[1] - centreOf(b.swatch)[1]) < 0.6 * a.label.height;
}

export function legendOf(keys: readonly Key[]): Legend {
  return { keys: inReadingOrder(keys), box: unionOf(keys.map(({ box }) => box)) };
}

export function columnsOf({ keys }: Legend): Legend[] {
  return clustersOf(keys, areInColumn).map(legendOf);
}

/** Whether two entries look the same, as those of one legend never do. Black lines differ in ways that this cannot see. */
export function hasTwins({ keys }: Legend): boolean {
  return keys.some(
    (a, index) =>
      chroma(a.colour) > 25 &&
      keys.slice(0, index).some((b) => a.shape === b.shape && distance(a.colour, b.colour) < 15),
  );
}

/** The share of a legend's colours that a plot shows. Black and grey count half, since any plot has them. */
export function shareShown({ keys, box: own }: Legend, raster: Raster, plot: Box): number {
  const { left, top, right, bottom } = wholePixels(raster, plot);
  const counts = keys.map(() => 0);
  for (let y = top; y < bottom; y++) {
    for (let x = left + (y % 3); x < right; x += 3) {
      if (
        raster.rgb[3 * (y * raster.width + x) + 1]! > 250 ||
        (x >= own.left && x < own.right && y >= own.top && y < own.bottom)
      )
        continue;
      for (let key = 0; key < keys.length; key++)
        if (distanceAt(raster, y * raster.width + x, keys[key]!.colour) < 45) counts[key]!++;
    }
  }
  return (
    keys.reduce((total, { colour }, key) => total + (counts[key]! < 4 ? 0 : chroma(colour) < 25 ? 0.6 : 1), 0) /
    keys.length
  );
}
