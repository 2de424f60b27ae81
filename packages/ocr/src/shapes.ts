import { areaOf, centreOf, heightOf, type Position, quantile, widthOf } from "@unchart/table";
import { extentOf, type Glyph } from "./glyphs.ts";

export function longSide({ box }: Glyph): number {
  return Math.max(widthOf(box), heightOf(box));
}

export function shortSide({ box }: Glyph): number {
  return Math.min(widthOf(box), heightOf(box));
}

/** The direction in which these glyphs' ink is longest, in (-90, 90], and how much longer it is than wide. */
export function mainAxis(glyphs: readonly Glyph[]): { angle: number; stretch: number } {
  let [n, x, y, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (const { xs, ys } of glyphs) {
    for (let i = 0; i < xs.length; i++) {
      n++;
      x += xs[i]!;
      y += ys[i]!;
      xx += xs[i]! ** 2;
      yy += ys[i]! ** 2;
      xy += xs[i]! * ys[i]!;
    }
  }
  const [varX, varY, covariance] = [xx / n - (x / n) ** 2, yy / n - (y / n) ** 2, xy / n - (x * y) / n ** 2];
  const spread = Math.hypot(varX - varY, 2 * covariance);
  const stretch = Math.sqrt((varX + varY + spread) / Math.max(varX + varY - spread, 0.2));
  return { angle: (-90 * Math.atan2(2 * covariance, varX - varY)) / Math.PI, stretch };
}

/** Letters are drawn in strokes that bend, and stand clear of rules; markers are solid, and dashes and hatching straight. */
function isLetterLike(glyph: Glyph): boolean {
  const isStroked =
    shortSide(glyph) >= Math.max(3, 2 * glyph.thickness + 1) && glyph.xs.length >= 0.18 * areaOf(glyph.box);
  return isStroked && !glyph.touchesRule && longSide(glyph) >= 5 && !isSlantedStroke(glyph);
}

function isSlantedStroke(glyph: Glyph): boolean {
  if (shortSide(glyph) < 0.35 * longSide(glyph)) return false;
  const { angle, stretch } = mainAxis([glyph]);
  return stretch > 3.5 && heightOf(extentOf(glyph, angle)) <= glyph.thickness + 2.5;
}

/** A guess at the height of the picture's text, before any of it is read. */
export function usualHeightOf(glyphs: readonly Glyph[]): number {
  const sizes = glyphs
    .filter(isLetterLike)
    .map((glyph) => (longSide(glyph) > 2 * shortSide(glyph) ? shortSide(glyph) : longSide(glyph)));
  return sizes.length > 0 ? Math.max(6, quantile(sizes, 0.6)) : 10;
}

function profilesOf({ box, xs, ys }: Glyph): [rows: Uint16Array, columns: Uint16Array] {
  const [rows, columns] = [new Uint16Array(heightOf(box)), new Uint16Array(widthOf(box))];
  for (let i = 0; i < xs.length; i++) {
    rows[ys[i]! - box.top]!++;
    columns[xs[i]! - box.left]!++;
  }
  return [rows, columns];
}

/** Whether no row and no column of the glyph has a break in it. */
function isUnbroken({ box, xs, ys }: Glyph, share: number): boolean {
  const inked = new Set(xs.map((x, i) => ys[i]! * box.right * 2 + x));
  const starts = (step: number): number => [...inked].filter((at) => !inked.has(at - step)).length;
  return starts(2 * box.right) <= widthOf(box) / share && starts(1) <= heightOf(box) / share;
}

function hasInkAt({ xs, ys }: Glyph, [x, y]: Position): boolean {
  return xs.some((own, i) => own === Math.floor(x) && ys[i] === Math.floor(y));
}

function isSolid(glyph: Glyph, usualHeight: number): boolean {
  const { thickness } = glyph;
  const fill = glyph.xs.length / areaOf(glyph.box);
  const isSquarish = longSide(glyph) < 1.5 * shortSide(glyph);
  // Blur fills in small bold letters, which stay narrower than any marker.
  if (heightOf(glyph.box) <= 1.1 * usualHeight && widthOf(glyph.box) <= 0.8 * heightOf(glyph.box) && fill < 0.95)
    return false;
  if (
    thickness >= 3 &&
    isSquarish &&
    fill >= 0.48 &&
    shortSide(glyph) >= 0.7 * usualHeight &&
    thickness >= 0.38 * shortSide(glyph) &&
    isUnbroken(glyph, 1) &&
    hasInkAt(glyph, centreOf(glyph.box))
  )
    return true;
  if (thickness < Math.max(4, 0.5 * usualHeight) || thickness < 0.45 * shortSide(glyph)) return false;
  return fill >= 0.85 || thickness >= (isSquarish ? 5 : 0.8 * usualHeight);
}

/** An outlined square or oblong, whatever fills it. Letters are rounded or open at some corner. */
function isFrame(glyph: Glyph): boolean {
  const { box, xs, ys } = glyph;
  const [width, height] = [widthOf(box), heightOf(box)];
  if (shortSide(glyph) < 5 || width < 0.85 * height) return false;
  const depth = shortSide(glyph) >= 9 ? 2 : 1;
  const covers = (places: number[], isAtEdge: (i: number) => boolean, length: number): boolean =>
    new Set(places.filter((_, i) => isAtEdge(i))).size >= length;
  const isSharp =
    xs.filter((x, i) => (x === box.left || x === box.right - 1) && (ys[i] === box.top || ys[i] === box.bottom - 1))
      .length >= 3;
  const [rows, columns] = profilesOf(glyph);
  const isStraight = (counts: Uint16Array, full: number): boolean =>
    Math.max(counts[0]!, counts[1]!) >= full && Math.max(counts.at(-1)!, counts.at(-2)!) >= full;
  if (isStraight(rows, width) && isStraight(columns, height)) return true;
  return (
    isSharp &&
    covers(xs, (i) => ys[i]! < box.top + depth, width) &&
    covers(xs, (i) => ys[i]! >= box.bottom - depth, width) &&
    covers(ys, (i) => xs[i]! < box.left + depth, height) &&
    covers(ys, (i) => xs[i]! >= box.right - depth, height) &&
    isStraight(rows, 0.8 * width)
  );
}

/** A square, hollow or solid, however blurred. */
export function isBoxy(glyph: Glyph): boolean {
  const isSquarish = longSide(glyph) < 1.3 * shortSide(glyph);
  return isSquarish && (isFrame(glyph) || glyph.xs.length > 0.8 * areaOf(glyph.box));
}

/** A stretch of level line, with or without a marker on it. */
function isStrung(glyph: Glyph, usualHeight: number): boolean {
  if (widthOf(glyph.box) < 1.6 * usualHeight) return false;
  const [rows, columns] = profilesOf(glyph);
  const [width, height] = [columns.length, rows.length];
  const thinColumns = columns.filter((count) => count <= Math.max(2, 0.35 * height)).length;
  const isThreaded = rows
    .subarray(Math.floor(height / 4), Math.ceil((3 * height) / 4))
    .some((count) => count >= 0.95 * width);
  return isThreaded && (thinColumns >= 0.4 * width || isUnbroken(glyph, 0.95));
}

/** One long stroke, however it bends: a piece of a data line. */
function isWire(glyph: Glyph, usualHeight: number): boolean {
  const { box, xs, thickness } = glyph;
  if (longSide(glyph) < 2.5 * usualHeight)
    return longSide(glyph) > 1.3 * usualHeight && widthOf(box) > 0.6 * heightOf(box) && isSlantedStroke(glyph);
  const isSparse = xs.length < 0.17 * areaOf(box) && shortSide(glyph) > 2.2 * usualHeight;
  return (
    xs.length < (isSparse ? 2.2 * thickness : 0.7 * thickness + 0.6) * (widthOf(box) + heightOf(box)) &&
    shortSide(glyph) > 1.3 * usualHeight
  );
}

/** A patterned bar: far longer than a letter, and straight down both its long sides or too broad for a word. */
function isBlock(glyph: Glyph, usualHeight: number): boolean {
  if (longSide(glyph) < 3 * usualHeight) return false;
  const [rows, columns] = profilesOf(glyph);
  const lengths = rows.length > columns.length ? columns : rows;
  const isSide = (counts: Uint16Array): boolean => Math.max(...counts) >= 0.95 * longSide(glyph);
  const isDense = shortSide(glyph) > 2.2 * usualHeight && glyph.xs.length > 0.45 * areaOf(glyph.box);
  return isDense || (lengths.length > 4 && isSide(lengths.subarray(0, 2)) && isSide(lengths.subarray(-2)));
}

/** Whether a glyph is a mark or a legend's sample, and no letter. */
export function isShape(glyph: Glyph, usualHeight: number): boolean {
  if (glyph.touchesRule && (shortSide(glyph) > 2 * usualHeight || longSide(glyph) > 5 * usualHeight)) return true;
  if (glyph.touchesRule && isSlantedStroke(glyph)) return true;
  return isFrame(glyph) || [isSolid, isStrung, isWire, isBlock].some((test) => test(glyph, usualHeight));
}

/** The dots of a stippled fill: specks with more specks close round them than any text has. */
export function stippleOf(glyphs: readonly Glyph[], usualHeight: number): Set<Glyph> {
  const specks = glyphs.filter((glyph) => longSide(glyph) <= 0.4 * usualHeight).sort((a, b) => a.box.left - b.box.left);
  const counts = specks.map(() => 0);
  specks.forEach(({ box }, i) => {
    for (let j = i + 1; j < specks.length && specks[j]!.box.left <= box.left + 0.8 * usualHeight; j++) {
      if (Math.abs(specks[j]!.box.top - box.top) <= 0.8 * usualHeight) for (const index of [i, j]) counts[index]!++;
    }
  });
  return new Set(specks.filter((_, i) => counts[i]! >= 6));
}
