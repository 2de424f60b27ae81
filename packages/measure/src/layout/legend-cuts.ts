import { cutLine, type Glyph, gapsOf, gapX, glyphOf, type Line, letterHeightOf, lineOf } from "@unchart/ocr";
import { areaOf, boxAround, heightOf, median, type Position, sum, unionOf, widthOf } from "@unchart/table";
import { colourAt, distanceFromBlend } from "../pixels/colour.ts";
import { middleOf } from "./lattice.ts";
import { baselineOf, colourOfText, type Page } from "./page.ts";
import type { Swatch } from "./swatch.ts";

/** Whether at least `share` of the glyph is the same from left to right, as markers are. */
export function isMirrored({ box, xs, ys }: Glyph, share: number): boolean {
  const inked = new Set(xs.map((x, i) => ys[i]! * box.right + x));
  return xs.filter((x, i) => inked.has(ys[i]! * box.right + box.left + box.right - 1 - x)).length >= share * xs.length;
}

/** The line less the dashes, dots and marker at its start, which are a swatch that has passed for text. */
export function withoutSample(line: Line): { rest: Line; isStrung: boolean } | undefined {
  const height = letterHeightOf(line);
  const isFlat = ({ box }: Glyph): boolean => heightOf(box) <= 0.42 * height + 0.5;
  const gaps = gapsOf(line);
  const usualGap = median(gaps.map(([from, to]) => to - from));
  for (const [from, to] of gaps.filter(([start]) => start < line.box.left + 6 * height).reverse()) {
    const [head, rest] = cutLine(line, [(from + to) / 2]) as [Line, Line];
    const tall = head.glyphs.filter((glyph) => !isFlat(glyph));
    const [marker] = tall.sort((a, b) => b.xs.length - a.xs.length);
    const isWide = marker && widthOf(marker.box) > 1.6 * heightOf(marker.box);
    const isMarker =
      !marker ||
      (tall.every(({ box }) => gapX(box, marker.box) < 0) &&
        (isWide
          ? isMirrored(marker, 0.6)
          : widthOf(marker.box) >= 0.8 * heightOf(marker.box) && isMirrored(marker, 0.7)));
    const [last, before] = [head.glyphs.at(-1)!, head.glyphs.at(-2)];
    const isEquals = before && isFlat(before) && gapX(before.box, last.box) < 0;
    if (!rest || isEquals) continue;
    const endsFlat = isFlat(last) && last.box.bottom < baselineOf(rest) - 0.1 * height;
    const isStrung = endsFlat || isWide === true;
    if (
      (isMarker || (endsFlat && head.glyphs.length - tall.length >= 2 && tall.length <= 2)) &&
      !isFlat(rest.glyphs[0]!) &&
      to - from >= (isStrung ? 0.15 * height : Math.max(0.25 * height, 1.3 * usualGap))
    )
      return { rest, isStrung };
  }
  return undefined;
}

/** Cuts a row of entries before each swatch that has passed for a letter: a dense square, nearer the name after it. */
export function partedAtSwatches(line: Line): Line[] {
  const height = letterHeightOf(line);
  const gaps = gapsOf(line);
  const usualGap = median(gaps.map(([from, to]) => to - from));
  const cuts = gaps.slice(0, -1).filter(([from, to], i) => {
    const [end, next] = gaps[i + 1]!;
    const between = line.glyphs.filter(({ box }) => box.left >= to && box.right <= end);
    const box = unionOf(between.map((glyph) => glyph.box));
    const isSquare = Math.abs(Math.log(widthOf(box) / heightOf(box))) < 0.2 && heightOf(box) >= 0.6 * height;
    return (
      isSquare &&
      sum(between.map(({ xs }) => xs.length)) >= 0.55 * areaOf(box) &&
      next - end >= Math.max(0.25 * height, usualGap + 1) &&
      to - from >= Math.max(0.6 * height, 1.3 * (next - end))
    );
  });
  return cutLine(line, cuts.map(middleOf));
}

/** The name with its first letter, where that touches the end of a line swatch and so was taken for part of it. */
export function withFirstLetter({ ink }: Page, name: Line, { swatch, shape }: Swatch): Line | undefined {
  const [height, baseline] = [letterHeightOf(name), baselineOf(name)];
  if (shape === "patch" || gapX(swatch, name.box) > 0.7 * height || widthOf(swatch) < 1.2 * height) return undefined;
  const colour = colourOfText([name]);
  const pixels: Position[] = [];
  for (let x = Math.round(swatch.right - 0.95 * height); x < swatch.right; x++) {
    for (let y = Math.max(0, Math.round(baseline - 1.15 * height)); y < baseline; y++) {
      const at = y * ink.raster.width + x;
      if (ink.strokes[at] !== 0 && distanceFromBlend(colourAt(ink.raster, x, y), name.glyphs[0]!.ground, colour) < 60)
        pixels.push([x, y]);
    }
  }
  const offLine = pixels.filter(([, y]) => Math.abs(y + 0.5 - (baseline - 0.45 * height)) > 0.3 * height);
  const box = boxAround(offLine);
  if (offLine.length < 0.4 * height || heightOf(box) + 1 < 0.9 * height || baseline - box.bottom > 2) return undefined;
  const own = pixels.filter(([x]) => x >= box.left);
  return lineOf(
    [
      glyphOf(
        ink,
        own.map(([x]) => x),
        own.map(([, y]) => y),
        false,
      ),
      ...name.glyphs,
    ],
    0,
  );
}
