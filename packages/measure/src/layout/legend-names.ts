import { type Glyph, type Line, lineOf, trimmed } from "@unchart/ocr";
import { type Colour, centreOf, heightOf, mean } from "@unchart/table";
import { distance, distanceFromBlend } from "../pixels/colour.ts";
import type { Span } from "./lattice.ts";
import { baselineOf } from "./page.ts";
import { type Strip, stripMiddleOf } from "./swatch.ts";

/** In letter heights. A monospace comma and the space after it leave this much blank. */
const WIDEST_BLANK = 1.75;
/** In letter heights: from letter to letter, across a sign, or a letter that a mark has spoilt. */
const WIDEST_STEP = 3;

/** The glyphs that could be text in this strip, from left to right. */
export function glyphsAlong({ middle, height }: Strip, glyphs: readonly Glyph[]): Glyph[] {
  return glyphs
    .filter(({ box }) => box.top >= middle - 1.05 * height - 1 && box.bottom <= middle + 1.05 * height + 1)
    .filter(({ box }) => Math.abs(centreOf(box)[1] - middle) <= 0.65 * height)
    .sort((a, b) => a.box.left - b.box.left);
}

/** The text in the colour `ink` that starts where the span does, and runs until a wide blank or the span's end. */
export function nameWithin(strip: Strip, glyphs: readonly Glyph[], [from, to]: Span, ink: Colour): Line | undefined {
  const { height, ground } = strip;
  const isInk = ({ colour }: Glyph): boolean =>
    Math.min(distanceFromBlend(colour, ground, ink), distanceFromBlend(ink, ground, colour)) < 60 &&
    distance(colour, ground) > 0.4 * distance(ink, ground);
  const own: Glyph[] = [];
  let [inked, lettered] = [from, from];
  const row = glyphsAlong(strip, glyphs).filter(
    (glyph) => glyph.box.left >= from - 1 && glyph.box.right <= to && isInk(glyph),
  );
  const isLetter = (glyph?: Glyph): boolean => glyph !== undefined && heightOf(glyph.box) > 0.45 * height;
  for (const [index, glyph] of row.entries()) {
    const { left, right } = glyph.box;
    const next = row[index + 1];
    const startsWord = isLetter(glyph) && isLetter(next) && next!.box.left - right < 0.4 * height;
    if (left - lettered > WIDEST_STEP * height || (left - inked > WIDEST_BLANK * height && !startsWord)) break;
    own.push(glyph);
    inked = Math.max(inked, right);
    if (isLetter(glyph)) lettered = inked;
  }
  return lettered > from ? trimmed(lineOf(own, 0)) : undefined;
}

/**
 * Shares out a column's rows of text, from the top down, among the swatches at these levels.
 * A name that wraps has its swatch beside its first row or beside its middle, whichever leaves fewer rows over.
 */
export function wrappedNames(rows: readonly Line[], levels: readonly number[], height: number): Line[][] {
  const middles = rows.map(stripMiddleOf);
  const isAt = (place: number, level: number): boolean => Math.abs(place - level) <= 0.4 * height + 0.5;
  const blocksAt = (level: number, isCentred: boolean): Line[][] =>
    rows.flatMap((_, first) =>
      [1, 2, 3, 4, 5].flatMap((count) => {
        const [block, own] = [rows.slice(first, first + count), middles.slice(first, first + count)];
        const isClose = block.every((row, i) => i === 0 || baselineOf(row) - baselineOf(block[i - 1]!) < 2.1 * height);
        const isOwn = levels.every(
          (other) => other === level || other < own[0]! - 0.6 * height || other > own.at(-1)! + 0.6 * height,
        );
        return block.length === count && isClose && isOwn && isAt(isCentred ? mean(own) : own[0]!, level)
          ? [block]
          : [];
      }),
    );
  const [topped, centred] = [false, true].map((isCentred) => {
    const taken: Line[] = [];
    return levels.map((level) => {
      const free = blocksAt(level, isCentred).filter((block) => block.every((row) => !taken.includes(row)));
      const [longest = []] = free.sort((a, b) => b.length - a.length);
      taken.push(...longest);
      return longest;
    });
  }) as [Line[][], Line[][]];
  return centred.flat().length > topped.flat().length ? centred : topped;
}
