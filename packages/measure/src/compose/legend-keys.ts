// The entries of a legend: each a swatch with its name.
import {
  type Box,
  centreOf,
  gapBetween,
  gapX,
  grow,
  heightOf,
  leastBy,
  type Raster,
  shareIn,
  shiftBy,
  transformBox,
  unionOf,
  widthOf,
} from "@unchart/table";
import { assign } from "../assign.ts";
import type { Shape } from "../drawing/shapes.ts";
import type { Text } from "../perceive/elements.ts";
import { hasSwatch, inkBefore, type Swatch, swatchAt } from "../perceive/swatch.ts";
import { areInLine, areStacked, isLegible, type Label, labelOf } from "./labels.ts";
import { WIDEST_GAP, wallBefore } from "./legend-swatches.ts";

export interface Key extends Swatch {
  label: Label;
  box: Box;
  shapes: Shape[];
}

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

/** Pairs swatches with names, and again if that shows up swatches that were missed. */
export function findKeys(
  raster: Raster,
  swatches: readonly Box[],
  texts: readonly Text[],
  shapes: readonly Shape[],
): Key[] {
  const plain = keysOf(raster, swatches, texts, shapes);
  const firsts = new Set(plain.map(({ label }) => label.lines[0]));
  const missed = texts
    .filter((text) => !firsts.has(text) && text.angle === 0 && !text.role.endsWith("tick"))
    .flatMap((text) => missedSwatch(raster, plain, text, texts) ?? [])
    .filter((box) => texts.every((text) => gapBetween(text.box, box) > -1));
  return missed.length > 0
    ? keysOf(
        raster,
        [...missed, ...swatches.filter((box) => missed.every((other) => gapBetween(box, other) >= 0))],
        texts,
        shapes,
      )
    : plain;
}

/** The samples of a legend's lines are all as long, though only a part of one may have been seen. */
export function atFullLength(raster: Raster, keys: readonly Key[]): Key[] {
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

export function isSwatchFirst({ swatch, label }: Key): boolean {
  return swatch.left < label.box.left;
}
