import { type Glyph, gapX, gapY, glyphOf, type Line, letterHeightOf, linesAt, padded } from "@unchart/ocr";
import {
  type Box,
  type Colour,
  centreOf,
  gapBetween,
  grow,
  heightOf,
  holds,
  median,
  unionOf,
  widthOf,
} from "@unchart/table";
import { colourAt, coloursIn, distance, distanceFromBlend } from "../pixels/colour.ts";
import { lookDistance, swatchLook } from "../pixels/look.ts";
import { clustersOf } from "./lattice.ts";
import type { Entry } from "./legend-entries.ts";
import { nameWithin, wrappedNames } from "./legend-names.ts";
import { findOblongs } from "./oblongs.ts";
import { colourOfText, looksLikeText, type Page } from "./page.ts";
import { stripMiddleOf, stripOf } from "./swatch.ts";

/** Which side of its swatch a name stands on. */
type Way = 1 | -1;

const MOST_OBLONGS = 200;
const SAME_LOOK = 18;

/** The glyphs less their pixels on these boxes, which frees a letter that touches a swatch. */
function clearOf({ ink }: Page, glyphs: readonly Glyph[], boxes: readonly Box[]): Glyph[] {
  return glyphs.flatMap((glyph) => {
    const met = boxes.filter((box) => gapBetween(box, glyph.box) < 0);
    if (met.length === 0) return glyph;
    const kept = [...glyph.xs.keys()].filter(
      (i) => !met.some((box) => holds(box, [glyph.xs[i]! + 0.5, glyph.ys[i]! + 0.5])),
    );
    const [xs, ys] = [glyph.xs, glyph.ys].map((places) => kept.map((i) => places[i]!));
    return kept.length < 5 ? [] : glyphOf(ink, xs!, ys!, false);
  });
}

/** The rows of text that begin beside a column of swatches, from the top down. `others` are swatches at which they stop. */
function rowsBeside(page: Page, glyphs: readonly Glyph[], column: Box, others: readonly Box[], way: Way): Line[] {
  const height = page.letterHeight;
  const ahead = (box: Box): boolean => way * (centreOf(box)[0] - centreOf(column)[0]) > widthOf(column) / 2;
  const room = Math.min(
    40 * height,
    ...others.filter((box) => ahead(box) && gapY(box, column) < 0).map((box) => gapX(box, column) + 1),
  );
  const near = glyphs.filter(
    ({ box }) => ahead(box) && gapX(box, column) + widthOf(box) <= room && gapY(box, column) < 6 * height,
  );
  return linesAt(near, 0, height)
    .filter((line) => gapX(line.box, column) < (way > 0 ? 2.5 : 6) * height && looksLikeText(page, line))
    .sort((a, b) => gapX(a.box, column) - gapX(b.box, column))
    .filter((line, i, lines) => lines.slice(0, i).every(({ box }) => gapY(box, line.box) > -0.5 * heightOf(line.box)))
    .flatMap((line) =>
      way < 0
        ? line
        : (nameWithin(stripOf(page.raster, line), near, [line.box.left, Infinity], colourOfText([line])) ?? []),
    )
    .sort((a, b) => a.box.top - b.box.top);
}

function areUnlike({ raster }: Page, boxes: readonly Box[]): boolean {
  const looks = boxes.map((box) => swatchLook(raster, box));
  const isNew = looks.map(
    (look, i) => look.grain > 0 || looks.slice(0, i).every((other) => lookDistance(look, other) > SAME_LOOK),
  );
  return isNew.filter(Boolean).length >= Math.max(2, 0.6 * boxes.length);
}

/** Swatches that touch make one tall oblong, which has a share for each name beside it. */
function parted(page: Page, glyphs: readonly Glyph[], box: Box, way: Way): Box[] {
  if (heightOf(box) < 1.8 * page.letterHeight) return [box];
  const levels = rowsBeside(page, glyphs, box, [], way)
    .map(stripMiddleOf)
    .filter((level) => level > box.top && level < box.bottom);
  const step = heightOf(box) / levels.length;
  const parts = levels.map((_, i) => ({
    ...box,
    top: Math.round(box.top + i * step),
    bottom: Math.round(box.top + (i + 1) * step),
  }));
  const isMatched = parts.every((part, i) => Math.abs(centreOf(part)[1] - levels[i]!) < 0.3 * step);
  return isMatched && areUnlike(page, parts) ? parts : [box];
}

function isSetWith(a: Box, b: Box, height: number): boolean {
  const isOfSize = [widthOf, heightOf].every((sizeOf) => Math.abs(sizeOf(a) - sizeOf(b)) <= 1.5 + 0.1 * sizeOf(a));
  const [across, down] = [0, 1].map((way) => Math.abs(centreOf(a)[way]! - centreOf(b)[way]!));
  return isOfSize && ((across! <= 2 && down! < 9 * height) || (down! <= 2 && across! < 40 * height));
}

function groundOf({ raster }: Page, { left, top }: Box): Colour {
  return colourAt(raster, left + 2, top - 2);
}

/** How much blank lies left and right of a box before ink of its own colour. */
function blanksBeside(page: Page, box: Box): number[] {
  const { raster, letterHeight } = page;
  const ground = groundOf(page, box);
  const contrastIn = (some: Box): number =>
    Math.max(...coloursIn(raster, some).map((colour) => distance(colour, ground)));
  const least = 0.45 * contrastIn(box);
  return [-1, 1].map((way) => {
    const columnAt = (step: number): Box => {
      const left = way < 0 ? box.left - 1 - step : box.right + step;
      return { ...box, left, right: left + 1 };
    };
    const isFrame = (column: Box): boolean =>
      [column.top - 2, column.bottom + 1].every((top) => contrastIn({ ...column, top, bottom: top + 1 }) > 0.5 * least);
    let step = 1;
    while (step < letterHeight && contrastIn(columnAt(step)) < least) step++;
    return way < 0 && isFrame(columnAt(step)) ? letterHeight : step;
  });
}

/** Blur squares off small letters. They are grey, no larger than the rest, and closer to a neighbour than a swatch is. */
function isLetter(page: Page, box: Box): boolean {
  const height = page.letterHeight;
  const { colour } = swatchLook(page.raster, box);
  const isTinted = page.lines.some(
    (line) =>
      gapBetween(line.box, box) < height &&
      line.glyphs.length > 2 &&
      distanceFromBlend(colour, groundOf(page, box), colourOfText([line])) < 35,
  );
  const isGrey = distanceFromBlend(colour, groundOf(page, box), [0, 0, 0]) < 35;
  if (heightOf(box) > 1.3 * height || !(isGrey || isTinted)) return false;
  if (heightOf(box) < Math.max(5, 0.7 * height)) return true;
  const [before, after] = blanksBeside(page, box) as [number, number];
  return before < Math.max(2, 0.25 * height) || (after < 2 && (before < 0.8 * height || heightOf(box) < 0.8 * height));
}

/** Legends fill their columns evenly, so an oblong by itself beside a full column is a word of some name. */
function withoutStrays(swatches: readonly Box[]): Box[] {
  const columns = clustersOf(swatches, (a, b) => gapX(a, b) < 0);
  const fullest = Math.max(...columns.map(({ length }) => length));
  return columns.filter(({ length }) => length > 1 || fullest < 3).flat();
}

function entriesOf(page: Page, glyphs: readonly Glyph[], swatches: readonly Box[], way: Way): Entry[] {
  const margins = swatches.map((swatch) => padded(swatch, 0.6, 1));
  const clear = clearOf(page, glyphs, margins);
  return clustersOf(swatches, (a, b) => gapX(a, b) < 0).flatMap((column) => {
    column.sort((a, b) => a.top - b.top);
    const rows = rowsBeside(page, clear, unionOf(column), swatches, way);
    const levels = column.map((swatch) => centreOf(swatch)[1]);
    const height = Math.max(0.8 * page.letterHeight, median(rows.map(letterHeightOf)) || 0);
    return wrappedNames(rows, levels, height).flatMap((lines, i): Entry[] => {
      const swatch = column[i]!;
      const { colour } = swatchLook(page.raster, grow(swatch, -0.5));
      return lines.length > 0 ? [{ swatch, shape: "patch", colour, isJoined: false, isDrawn: true, lines }] : [];
    });
  });
}

/**
 * Legends found from their swatches: oblongs of one size and unlike fills, in rows and columns, that each have a name on
 * the same side. This holds where swatches touch each other or pass for letters.
 */
export function patchLegends(page: Page, glyphs: readonly Glyph[]): Entry[][] {
  const height = page.letterHeight;
  const oblongs = findOblongs(page.raster, height)
    .slice(0, MOST_OBLONGS)
    .filter((box) => !isLetter(page, box));
  return ([1, -1] as const).flatMap((way) => {
    const boxes = oblongs
      .flatMap((box) => parted(page, glyphs, box, way))
      .filter((box) => heightOf(box) < 3.5 * height && widthOf(box) >= 0.8 * heightOf(box));
    return clustersOf(boxes, (a, b) => isSetWith(a, b, height))
      .map(withoutStrays)
      .filter(
        (swatches) =>
          areUnlike(page, swatches) && swatches.some((box) => blanksBeside(page, box)[0]! >= 0.9 * height || way < 0),
      )
      .map((swatches) => ({ swatches, entries: entriesOf(page, glyphs, swatches, way) }))
      .filter(({ swatches, entries }) => entries.length >= Math.max(2, 0.75 * swatches.length))
      .map(({ entries }) => entries);
  });
}
