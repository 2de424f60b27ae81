import { extentOf, type Glyph, gapY, glyphOf, isShape, type Line, lineOf, splitLine, turned } from "@unchart/ocr";
import { centreOf, heightOf, median, sum, unionOf, widthOf } from "@unchart/table";
import { evenlySpaced, mergeSpans, type Span, unevenness } from "./lattice.ts";
import { looksLikeText, type Page } from "./page.ts";
import type { Cells } from "./rows.ts";
import { placeOf, spanOf } from "./sides.ts";

/** How many pixels of ink lie at each distance across text at this angle, from `origin` on. */
function profileOf(glyphs: readonly Glyph[], angle: number): { origin: number; counts: Float32Array } {
  const { top, bottom } = lineOf(glyphs, angle).extent;
  const origin = Math.floor(top) - 1;
  const counts = new Float32Array(Math.ceil(bottom) - origin + 2);
  const [cos, sin] = turned([1, 0], angle);
  for (const { xs, ys } of glyphs) {
    for (let i = 0; i < xs.length; i++) {
      const place = (xs[i]! + 0.5) * sin + (ys[i]! + 0.5) * cos - origin - 0.5;
      counts[Math.floor(place)]! += 1 - (place % 1);
      counts[Math.floor(place) + 1]! += place % 1;
    }
  }
  return { origin, counts };
}

/** Parts a strip that is too thick for one line of text at its thinnest place, again and again. */
function parted([from, to]: Span, counts: Float32Array, height: number): Span[] {
  if (to - from < 1.75 * height) return [[from, to]];
  let cut = Math.round(from + 0.75 * height);
  for (let i = cut; i < to - 0.75 * height; i++) if (counts[i]! < counts[cut]!) cut = i;
  return [...parted([from, cut], counts, height), ...parted([cut, to], counts, height)];
}

/** The bands, across the text, that each hold one line. */
function stripsOf(glyphs: readonly Glyph[], angle: number, height: number): Span[] {
  const { origin, counts } = profileOf(glyphs, angle);
  const inked = [...counts.keys()].filter((i) => counts[i]! > 0.6).map((i): Span => [i, i + 1]);
  return mergeSpans(inked, 0.5)
    .flatMap((strip) => parted(strip, counts, height))
    .filter(([from, to]) => to - from >= 0.5 * height)
    .map(([from, to]) => [origin + from, origin + to]);
}

/** The glyphs of a strip. Where labels touch, a glyph that lies in two strips is cut between them. */
function glyphsIn({ ink }: Page, glyphs: readonly Glyph[], angle: number, [from, to]: Span, height: number): Glyph[] {
  return glyphs.flatMap((glyph) => {
    const extent = extentOf(glyph, angle);
    if (extent.bottom < from - 2 || extent.top > to + 2) return [];
    const middle = centreOf(extent)[1];
    if (heightOf(extent) < 1.35 * height) return middle >= from - 1 && middle < to + 1 ? glyph : [];
    const within = [...glyph.xs.keys()].filter((i) => {
      const place = turned([glyph.xs[i]! + 0.5, glyph.ys[i]! + 0.5], angle)[1];
      return place >= from && place < to;
    });
    if (within.length > 0.9 * glyph.xs.length) return glyph;
    return within.length < height
      ? []
      : glyphOf(
          ink,
          within.map((i) => glyph.xs[i]!),
          within.map((i) => glyph.ys[i]!),
          false,
        );
  });
}

/** The topmost line of text in each strip at this angle. */
function linesIn(page: Page, glyphs: readonly Glyph[], angle: number, height: number): Line[] {
  return stripsOf(glyphs, angle, height).flatMap((strip) => {
    const own = glyphsIn(page, glyphs, angle, strip, height);
    const parts =
      own.length > 0 ? splitLine(lineOf(own, angle), 1.3 * height).filter((part) => looksLikeText(page, part)) : [];
    return parts.sort((a, b) => a.box.top - b.box.top).slice(0, 1);
  });
}

/** The letters of close labels line up across them too. Such lines dwindle to one letter at both ends of the row. */
function runAcross(lines: readonly Line[]): boolean {
  const lengths = lines.map(({ extent }) => widthOf(extent));
  const usual = median(lengths);
  const dwindles = ([first, second]: number[]): boolean => first! < 0.45 * usual && second! < 0.75 * usual;
  return lines.length >= 8 && dwindles(lengths) && dwindles(lengths.toReversed());
}

/** Gathers the glyphs of a row of labels that are all turned by about one angle into labels, from left to right. */
export function turnedCells(page: Page, glyphs: readonly Glyph[], likelyAngle: number, height: number): Cells {
  const likely = linesIn(page, glyphs, likelyAngle, height);
  const angle = Math.abs(likelyAngle) < 75 && runAcross(likely) ? -45 * Math.sign(likelyAngle) : likelyAngle;
  const lines = angle === likelyAngle ? likely : linesIn(page, glyphs, angle, height);
  const spans = lines.map(({ extent }) => spanOf(extent, true));
  const areCrowded = spans.filter(([from], i) => i > 0 && from - spans[i - 1]![1] < 0).length > 0.3 * spans.length;
  const groups = areCrowded ? undefined : evenlySpaced(spans, 1.5 + 0.3 * height, 0.5 * height);
  const cells = groups?.map(([from, to]) => lines.filter(({ extent }) => extent.top >= from && extent.bottom <= to));
  // The second line of a slanted label starts lower than the first.
  const usualTop = median(lines.map(({ box }) => box.top));
  const flush = lines.filter(({ box }) => Math.abs(box.top - usualTop) < 0.3 * height);
  const areFlush = Math.abs(angle) < 75 && flush.length > 0.85 * lines.length;
  return (cells && !areFlush ? cells : lines.map((line) => [line])).sort(
    (a, b) => placeOf(a, false) - placeOf(b, false),
  );
}

const USUAL_ANGLES = [90, 45, 30, 60, -45, -30, -60];
const RARER_ANGLES = [20, 25, 37, 52, 70, 80];

/** The usual angles, first those along which these glyphs fall most sharply into strips. */
function anglesOf(glyphs: readonly Glyph[], height: number): number[] {
  const contrastAt = (angle: number): number => {
    const { counts } = profileOf(glyphs, angle);
    const reach = Math.ceil(height / 2);
    const steps = [...counts].map((count, i) => (count - (counts[i + reach] ?? 0)) ** 2);
    return sum(steps) / sum([...counts].map((count) => count ** 2));
  };
  return [...USUAL_ANGLES, ...RARER_ANGLES]
    .map((angle) => [angle, contrastAt(angle)] as const)
    .sort((a, b) => b[1] - a[1])
    .map(([angle]) => angle);
}

/** How much of the glyphs' ink these lines hold, with an allowance for specks and tick marks. */
export function shareExplained(glyphs: readonly Glyph[], lines: readonly Line[]): number {
  const inkOf = (some: readonly Glyph[]): number => sum(some.map(({ xs }) => xs.length));
  const band = unionOf(glyphs.map(({ box }) => box));
  const held = lines.flatMap((line) => line.glyphs).filter(({ box }) => gapY(box, band) < 0);
  return glyphs.length > 0 ? Math.min(1, (1.2 * inkOf(held)) / inkOf(glyphs)) : 1;
}

/** Labels hang from their axis, or are centred on one line. Pieces cut across them at a wrong angle lie anywhere. */
export function shareHanging({ letterHeight }: Page, cells: Cells): number {
  const boxes = cells.map((cell) => unionOf(cell.map(({ box }) => box)));
  const levels = [boxes.map(({ top }) => top), boxes.map((box) => centreOf(box)[1]), boxes.map(({ bottom }) => bottom)];
  const aligned = levels.map((own) => own.filter((level) => Math.abs(level - median(own)) < letterHeight).length);
  return Math.min(1, (1.15 * Math.max(...aligned)) / cells.length);
}

/** The glyphs as turned labels. Short labels hardly show their angle, so a few are read at each until they read well. */
export async function likeliestCells(page: Page, glyphs: readonly Glyph[]): Promise<Cells> {
  let best = { cells: [] as Cells, merit: 0.55 };
  for (const angle of new Set([...anglesOf(glyphs, page.letterHeight).slice(0, 2), ...USUAL_ANGLES.slice(0, 5)])) {
    const cells = turnedCells(page, glyphs, angle, page.letterHeight);
    if (cells.length < 2) continue;
    let merit = 0;
    for (const share of [0.3, 0.7]) {
      const { text, confidence } = await page.read(cells[Math.floor(share * cells.length)]![0]!);
      merit += (/\d|../.test(text) ? confidence : 0.5 * confidence) / 2;
    }
    const isEven = !(unevenness(cells.map((cell) => placeOf(cell, false))) > 0.4 * page.letterHeight);
    merit *= shareExplained(glyphs, cells.flat()) * (isEven ? 1 : 0.85) * shareHanging(page, cells);
    if (merit > best.merit) best = { cells, merit };
    if (merit > 0.92) break;
  }
  return best.cells;
}

/** The glyphs from `top` down to the first blank stretch, between `left` and `right`. */
export function bandOf(page: Page, top: number, [left, right]: Span, except: readonly Line[]): Glyph[] {
  const isTitle = ({ angle, box, glyphs }: Line): boolean =>
    angle === 0 && glyphs.length >= 4 && widthOf(box) > 3 * heightOf(box) && box.top > top + 2 * page.letterHeight;
  const taken = new Set([...except, ...page.lines.filter(isTitle)].flatMap(({ glyphs }) => glyphs));
  const below = page.glyphs.filter(
    (glyph) =>
      glyph.box.top >= top &&
      glyph.box.right > left &&
      glyph.box.left < right &&
      !taken.has(glyph) &&
      !(glyph.touchesRule && isShape(glyph, page.letterHeight)),
  );
  const bands = mergeSpans(
    below.map(({ box }) => spanOf(box, true)),
    0.5 * page.letterHeight,
  );
  const [, bottom] = bands.find(([from, to]) => to - from > 0.6 * page.letterHeight) ?? [top, top];
  return below.filter(({ box }) => box.bottom <= bottom);
}
