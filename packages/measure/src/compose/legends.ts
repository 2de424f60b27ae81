import {
  type Box,
  centreOf,
  clustersOf,
  gapBetween,
  gapX,
  gapY,
  grow,
  heightOf,
  holds,
  leastBy,
  mean,
  median,
  padded,
  type Raster,
  runsBy,
  shareIn,
  shiftBy,
  transformBox,
  unionOf,
  wholePixels,
  widthOf,
} from "@unchart/table";
import { assign } from "../assign.ts";
import type { Shape } from "../drawing/shapes.ts";
import type { Plot, Text } from "../perceive/elements.ts";
import { hasSwatch, inkBefore, type Swatch, swatchAt } from "../perceive/swatch.ts";
import { chroma, distance, distanceAt } from "../pixels/colour.ts";
import { lookDistance, swatchLook } from "../pixels/look.ts";
import { areInLine, areStacked, isLegible, type Label, labelOf } from "./labels.ts";

export interface Key extends Swatch {
  label: Label;
  box: Box;
  shapes: Shape[];
}

export interface Legend {
  keys: Key[];
  box: Box;
}

/** In heights of the text. */
const WIDEST_GAP = 4;
const LONGEST_SWATCH = 9;

function costOf(swatch: Box, text: Text): number {
  const { box, height, roles } = text;
  const offLevel = (centreOf(swatch)[1] - text.centre[1]) / height;
  const gap = gapX(swatch, box) / height;
  const isAfter = centreOf(swatch)[0] > text.centre[0];
  const isAmidLetters = swatch.left > box.left + height && swatch.right < box.right - height;
  // A swatch may stand beside the middle of a name that wraps.
  if (
    text.angle !== 0 ||
    isAmidLetters ||
    heightOf(swatch) > 3.2 * height ||
    offLevel < -0.7 ||
    offLevel > 1.9 ||
    gap < -0.6 ||
    gap > WIDEST_GAP
  )
    return Infinity;
  return (
    Math.max(0, gap) / 2 +
    1.5 * Math.abs(offLevel) +
    (isAfter ? 1.5 : 0) -
    Math.log(
      roles["legend-label"] +
        0.3 * roles["mark-name"] +
        (/\p{L}/u.test(text.text) && !text.role.endsWith("tick") ? 0.004 : 0.0005),
    )
  );
}

/** Where the text before this one in its row ends. */
function wallBefore({ box, centre, height }: Text, texts: readonly Text[]): number {
  const before = texts.filter(
    (other) => other.centre[0] < box.left && Math.abs(other.centre[1] - centre[1]) < 0.8 * height,
  );
  return Math.max(...before.map((other) => other.box.right));
}

/** The shapes just before a line of text, as far as they hang together. */
function shapesBefore(text: Text, shapes: readonly Shape[], texts: readonly Text[]): Shape[] {
  const { box, centre, height } = text;
  const wall = wallBefore(text, texts);
  const room = {
    left: Math.max(wall, box.left - (LONGEST_SWATCH + WIDEST_GAP) * height),
    right: box.left + 0.3 * height,
  };
  const near = shapes.filter(
    ({ box: own }) =>
      own.left > room.left &&
      own.right < room.right &&
      heightOf(own) < 3 * height &&
      Math.abs(centreOf(own)[1] - centre[1]) < 0.65 * height &&
      widthOf(own) < LONGEST_SWATCH * height,
  );
  const nearest = leastBy(
    clustersOf(near, (a, b) => gapX(a.box, b.box) < 0.9 * height),
    (cluster) => gapX(unionOf(cluster.map((shape) => shape.box)), box),
    WIDEST_GAP * height,
  );
  // A tick mark or a curve may come close to a swatch, but is of another ink.
  const main = leastBy(nearest ?? [], (shape) => -widthOf(shape.box) - heightOf(shape.box));
  const inkOf = ({ stroke, fill }: Shape): string => `${stroke?.colour ?? fill}`;
  const own =
    nearest?.filter(
      (shape) =>
        gapBetween(shape.box, main!.box) <= 0 ||
        (inkOf(shape) === inkOf(main!) && Math.abs(centreOf(shape.box)[1] - centreOf(main!.box)[1]) < 1),
    ) ?? [];
  return widthOf(unionOf(own.map((shape) => shape.box))) > 0.25 * height ? own : [];
}

/** A dashed line is seen in pieces, and so is one with an open marker. */
function wholeSwatches(seen: readonly Box[], texts: readonly Text[]): Box[] {
  const height = median(texts.filter(({ role }) => role === "legend-label").map((text) => text.height));
  const arePieces = (a: Box, b: Box): boolean =>
    Math.abs(centreOf(a)[1] - centreOf(b)[1]) < 0.4 * height &&
    gapX(a, b) < 1.6 * height &&
    texts.every(({ centre }) => !holds(padded(unionOf([a, b]), 0, 0.5 * height), centre));
  // Swatches that touch are seen as one.
  const parted = (box: Box): Box[] => {
    const isBeside = ({ box: own, centre }: Text): boolean =>
      gapX(own, box) < 3 * height && centre[1] > box.top && centre[1] < box.bottom;
    const beside = heightOf(box) > 2.5 * height ? texts.filter(isBeside) : [];
    return beside.length < 2
      ? [box]
      : beside.map(({ centre: [, y] }) => ({ ...box, top: y - 0.5 * height, bottom: y + 0.5 * height }));
  };
  return clustersOf(seen, arePieces).map(unionOf).flatMap(parted);
}

/** Where a vector chart's swatches are. Its drawing says more exactly than the network, and has some that the network missed. */
function drawnSwatches(seen: readonly Box[], texts: readonly Text[], shapes: readonly Shape[]): Box[] {
  const drawn = texts
    .filter(
      ({ roles, angle }) => angle === 0 && roles["legend-label"] > 0.03 && roles["x-tick"] + roles["y-tick"] < 0.4,
    )
    .map((text) => shapesBefore(text, shapes, texts))
    .filter(({ length }) => length > 0)
    .map((own) => unionOf(own.map(({ box, stroke }) => grow(box, (stroke?.width ?? 0) / 2))));
  return [...drawn, ...seen.filter((box) => drawn.every((other) => gapBetween(box, other) > 0))];
}

/** The lines of an entry's name: its first, and those that carry it on and have no swatch of their own. */
function linesFrom(first: Text, swatchLevel: number, spare: Set<Text>, swatches: readonly Box[]): Text[] {
  const lines = [first];
  for (const line of lines) {
    for (const text of spare) {
      const isParted = swatches.some(
        (swatch) =>
          gapBetween(swatch, unionOf([line.box, text.box])) < 0 &&
          gapX(swatch, line.box) > 0 &&
          gapX(swatch, text.box) > 0,
      );
      const isWithin = text.box.left > first.box.left - 1.5 * line.height && text.centre[0] < line.box.right;
      const isBelow =
        areStacked(line, text) &&
        text.centre[1] > line.centre[1] &&
        isWithin &&
        text.roles["legend-label"] + text.roles["mark-name"] > 0.3;
      const isWrapped =
        text.block === line.block
          ? areStacked(line, text, 2.6)
          : isBelow && (line.centre[1] < swatchLevel - 0.3 * line.height || text.length < 1.1 * line.length);
      const isAfter =
        areInLine(line, text, text.role === "legend-label" ? 3 : 1.5) &&
        text.centre[0] > line.centre[0] &&
        text.role !== "value";
      const hasOwnSwatch = swatches.some(
        (swatch) =>
          Math.abs(centreOf(swatch)[1] - text.centre[1]) < 0.3 * text.height &&
          Math.abs(centreOf(swatch)[1] - swatchLevel) > text.height &&
          swatch.right < first.box.left + first.height &&
          gapX(swatch, first.box) < WIDEST_GAP * first.height,
      );
      if (!isParted && !hasOwnSwatch && (isWrapped || isAfter) && spare.delete(text)) lines.push(text);
    }
  }
  // A swatch may stand beside the middle one of three lines.
  const isAbove = (text: Text): boolean =>
    areStacked(first, text, 1.8) &&
    Math.abs(text.box.left - first.box.left) < 0.5 * first.height &&
    text.roles["legend-label"] > 0.5;
  if (lines.length > 1) lines.push(...[...spare].filter((text) => isAbove(text) && spare.delete(text)));
  return lines;
}

function inReadingOrder(keys: readonly Key[]): Key[] {
  const height = keys[0]!.label.height;
  return runsBy(keys, ({ swatch }) => centreOf(swatch)[1], 0.6 * height).flatMap((row) =>
    row.sort((a, b) => a.swatch.left - b.swatch.left),
  );
}

function keysOf(raster: Raster, swatches: readonly Box[], texts: readonly Text[], shapes: readonly Shape[]): Key[] {
  const chosen = assign(
    swatches.map((swatch) => texts.map((text) => costOf(swatch, text))),
    7,
  );
  const spare = new Set(texts.filter((_, index) => !chosen.includes(index)));
  const paired = swatches.filter((_, index) => chosen[index]! >= 0);
  return swatches.flatMap((box, index): Key[] => {
    const first = texts[chosen[index]!];
    const label = first && labelOf(linesFrom(first, centreOf(box)[1], spare, paired));
    if (!label || !isLegible(label)) return [];
    const own = shapes.filter((shape) => shareIn(grow(shape.box, 0.5), grow(box, 0.4 * label.height)) > 0.8);
    // Where the name is in a text layer, so is its swatch in the drawing, as a rule.
    if (first.confidence === 1 && shapes.length > 0 && own.length === 0 && first.roles["legend-label"] < 0.9) return [];
    const swatch = swatchAt(raster, box, first);
    return [{ ...swatch, label, shapes: own, box: unionOf([swatch.swatch, label.box]) }];
  });
}

/** Pairs swatches with names, and gathers the entries that stand together. */
export function legendsOf(
  raster: Raster,
  seen: readonly Box[],
  allTexts: readonly Text[],
  shapes: readonly Shape[],
  plots: readonly Plot[],
): Legend[] {
  const texts = allTexts.filter(({ text }) => text !== "");
  const swatches = drawnSwatches(wholeSwatches(seen, texts), texts, shapes);
  const plain = keysOf(raster, swatches, texts, shapes);
  const firsts = new Set(plain.map(({ label }) => label.lines[0]));
  const missed = texts
    .filter((text) => !firsts.has(text) && text.angle === 0 && !text.role.endsWith("tick"))
    .flatMap((text) => missedSwatch(raster, plain, text, texts) ?? [])
    .filter((box) => texts.every((text) => gapBetween(text.box, box) > -1));
  const keys =
    missed.length > 0
      ? keysOf(
          raster,
          [...missed, ...swatches.filter((box) => missed.every((other) => gapBetween(box, other) >= 0))],
          texts,
          shapes,
        )
      : plain;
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

/** Whether text stands in the row or the column of an entry's name. */
function isInLineWith(text: Text, { label: { lines, height }, box }: Key): boolean {
  const [first] = lines as [Text];
  return (
    Math.abs(text.height / height - 1) < 0.3 &&
    ((Math.abs(text.box.left - first.box.left) < 0.5 * height && gapBetween(text.box, box) < 2.5 * height) ||
      (Math.abs(text.centre[1] - first.centre[1]) < 0.4 * height && gapBetween(text.box, box) < 8 * height))
  );
}

/** Where a label's swatch would be, if it were set as this entry's is. */
function placeLike(model: Key, text: Text): Box {
  const [first] = model.label.lines as [Text];
  return transformBox(shiftBy([text.box.left - first.box.left, text.centre[1] - first.centre[1]]), model.swatch);
}

/** A swatch that the network missed: where its legend's other entries have theirs, or before text that looks like an entry's. */
function missedSwatch(raster: Raster, keys: readonly Key[], text: Text, texts: readonly Text[]): Box | undefined {
  const models = keys.filter((key) => isInLineWith(text, key));
  const like = models.map((model) => placeLike(model, text)).find((box) => hasSwatch(raster, box, text));
  const isLikely = text.confidence < 1 && text.roles["legend-label"] > (models.length > 0 ? 0.1 : 0.4);
  return like ?? (isLikely ? inkBefore(raster, text, wallBefore(text, texts)) : undefined);
}

/** The samples of a legend's lines are all as long, though only a part of one may have been seen. */
function atFullLength(raster: Raster, keys: readonly Key[]): Key[] {
  const lines = keys.filter((key) => key.shape === "line" && isSwatchFirst(key));
  const model = leastBy(lines, ({ swatch }) => -widthOf(swatch));
  return keys.map((key) => {
    const [first] = key.label.lines as [Text];
    if (
      !model ||
      lines.length < keys.length / 2 ||
      key.shapes.length > 0 ||
      widthOf(key.swatch) > 0.8 * widthOf(model.swatch)
    )
      return key;
    const { left, right } = placeLike(model, first);
    const whole = swatchAt(raster, { ...key.swatch, left, right }, first);
    const isClear = keys.every((other) => other === key || gapBetween(other.label.box, whole.swatch) > 0);
    return isClear && widthOf(whole.swatch) > widthOf(key.swatch)
      ? { ...key, ...whole, box: unionOf([key.box, whole.swatch]) }
      : key;
  });
}

function isSwatchFirst({ swatch, label }: Key): boolean {
  return swatch.left < label.box.left;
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
