import { contrastWith } from "@unchart/ocr";
import { type Box, heightOf, listOf, median, quantile, type Raster, widthOf } from "@unchart/table";
import { colourAt } from "../pixels/colour.ts";
import { difference } from "./rules.ts";

const FAINTEST = 20;
/** Swatches in a column may be parted by a hairline of ground. */
const WIDEST_CRACK = 2;

type Contrast = (x: number, y: number) => number;

function along(from: number, to: number, at: (place: number) => number): number[] {
  return listOf(to - from, (i) => at(from + i));
}

/** The contrasts along a box's top, bottom, left and right sides, `depth` pixels in, short of its corners. */
function sidesOf({ left, top, right, bottom }: Box, contrast: Contrast, depth: number): number[][] {
  return [
    along(left + 1, right - 1, (x) => contrast(x, top + depth)),
    along(left + 1, right - 1, (x) => contrast(x, bottom - 1 - depth)),
    along(top + 1, bottom - 1, (y) => contrast(left + depth, y)),
    along(top + 1, bottom - 1, (y) => contrast(right - 1 - depth, y)),
  ];
}

/** Blur dims a corner by as much as both its sides together. A letter's round corners are dimmer still. */
function hasSharpCorners(
  { left, top, right, bottom }: Box,
  contrast: Contrast,
  sides: number[],
  peak: number,
): boolean {
  const corners = [top, bottom - 1].flatMap((y, row) =>
    [left, right - 1].map((x, column) => contrast(x, y) > (0.55 * sides[row]! * sides[2 + column]!) / peak),
  );
  return corners.filter(Boolean).length >= 3;
}

/** Whether ink runs all round a box and ends there in straight lines. A name may touch its right side. */
function isOblong(box: Box, contrast: Contrast, least: number): boolean {
  const { left, top, right, bottom } = box;
  const hasSide = (x: number, y: number, dx: number, dy: number): boolean =>
    Math.max(contrast(x, y), contrast(x + dx, y + dy)) >= least;
  // Most letters are open somewhere along their foot, or at the right.
  for (let x = left + 1; x < right - 1; x++) if (!hasSide(x, bottom - 1, 0, -1)) return false;
  if (!hasSide(right - 1, top + 2, -1, 0) || !hasSide(right - 1, bottom - 3, -1, 0)) return false;
  const [outer, edge, inner] = [-1, 0, 1].map((depth) => sidesOf(box, contrast, depth)) as [
    number[][],
    number[][],
    number[][],
  ];
  const beyond = sidesOf(box, contrast, -2);
  return (
    hasSharpCorners(box, contrast, edge.map(median), Math.max(...[...edge, ...inner].map(median))) &&
    edge.every((side, n) => {
      const rim = side.map((own, i) => Math.max(own, inner[n]![i]!));
      const fringe = outer[n]!;
      const isStraight = n === 3 || Math.max(...fringe) - Math.min(...fringe) < 0.5 * Math.max(...rim);
      // A frame or a rule may pass so close that the ground only glints between.
      const gap = fringe.map((own, i) => Math.min(own, beyond[n]![i]!));
      const isClear = quantile(gap, n === 3 ? 0.3 : 0.85) < Math.max(least, 0.4 * median(rim));
      return isStraight && isClear && quantile(rim, n < 2 ? 0 : 0.15) >= least;
    })
  );
}

/** The oblong whose top left corner is this pixel. */
function oblongAt(raster: Raster, left: number, top: number, letterHeight: number): Box | undefined {
  const { width, height, rgb } = raster;
  const ground = colourAt(raster, left + 2, top - 2);
  const contrast: Contrast = (x, y) =>
    x < width && y < height ? Math.abs(contrastWith(rgb, y * width + x, ground)) : 0;
  const peak = Math.max(...[0, 1].flatMap((step) => [contrast(left + step, top + 2), contrast(left + 2, top + step)]));
  const least = Math.max(FAINTEST, 0.35 * peak);
  const isCorner = Math.min(contrast(left + 2, top), contrast(left, top + 2)) >= least;
  if (!isCorner || Math.max(contrast(left + 2, top - 1), contrast(left - 1, top + 2)) >= least) return undefined;
  const widest = left + 8 * letterHeight;
  let right = left + 1;
  while (right < widest && Math.max(contrast(right, top), contrast(right, top + 1)) >= least) right++;
  if (right - left < Math.max(5, 0.55 * letterHeight) || right >= widest) return undefined;
  const sideAt = (y: number): number => Math.max(contrast(left, y), contrast(left + 1, y));
  const isSide = (y: number): boolean => sideAt(y) >= FAINTEST + 0.1 * peak;
  const boxes: Box[] = [];
  for (let y = top + 1, crack = 0; y < Math.min(height, top + 20 * letterHeight) && crack <= WIDEST_CRACK; y++) {
    const isEnd = !isSide(y + 1) || (sideAt(y) >= least && sideAt(y + 1) < least);
    if (isSide(y) && isEnd && y - top >= 3) boxes.push({ left, top, right, bottom: y + 1 });
    crack = isSide(y) ? 0 : crack + 1;
  }
  // A name that touches the top corner makes the top seem longer than it is.
  const narrower = boxes.slice(0, 1).flatMap((box) => [1, 2].map((cut) => ({ ...box, right: right - cut })));
  const box = [...boxes, ...narrower].find((each) => widthOf(each) >= 4 && isOblong(each, contrast, 0.8 * least));
  return box && heightOf(box) >= 0.55 * letterHeight ? box : undefined;
}

/** A quick look for a straight top and a straight left side that start at this pixel. */
function mayBeCorner({ width, rgb }: Raster, at: number): boolean {
  const ground = at + 2 - 2 * width;
  const [top, side] = [difference(rgb, at + 2, ground), difference(rgb, at + 2 * width, ground)];
  if (top < FAINTEST || side < FAINTEST) return false;
  if (difference(rgb, at + 2 - width, ground) >= top || difference(rgb, at + 2 * width - 1, ground) >= side)
    return false;
  for (let step = 1; step <= 3; step += 2) {
    if (2 * difference(rgb, at + step, ground) < top || 2 * difference(rgb, at + step * width, ground) < side)
      return false;
  }
  return true;
}

/** The filled or outlined rectangles of about a swatch's width, found by their edges alone, whatever text or ground lies round them. */
export function findOblongs(raster: Raster, letterHeight: number): Box[] {
  const { width, height, rgb } = raster;
  const found: Box[] = [];
  for (let y = 2; y < height - 4; y++) {
    for (let x = 2, at = y * width + 2; x < width - 4; x++, at++) {
      if (rgb[3 * (at + 2) + 1] === rgb[3 * (at + 2 - 2 * width) + 1] || !mayBeCorner(raster, at)) continue;
      const oblong = oblongAt(raster, x, y, letterHeight);
      if (oblong && !found.some((box) => Math.abs(box.left - x) <= 2 && box.bottom > y)) found.push(oblong);
    }
  }
  return found;
}
