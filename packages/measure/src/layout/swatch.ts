import { type Line, letterHeightOf, padded } from "@unchart/ocr";
import {
  type Box,
  type Colour,
  centreOf,
  grow,
  heightOf,
  listOf,
  median,
  quantile,
  type Raster,
  unionOf,
  widthOf,
} from "@unchart/table";
import { colourAt, coloursIn, distance, distanceAt, medianColour } from "../pixels/colour.ts";
import type { LegendEntry } from "../scene.ts";
import { middleOf, type Span } from "./lattice.ts";
import { baselineOf } from "./page.ts";

export interface Swatch extends Omit<LegendEntry, "name"> {
  /** True when the ink runs on above or below: swatches that touch each other, or a bar. */
  isJoined: boolean;
  /** True when it has a form that text seldom has: a closed oblong, a level stroke, a marker that is the same both ways. */
  isDrawn: boolean;
}

/** The strip of the picture beside a name in which its swatch would lie. */
export interface Strip {
  raster: Raster;
  middle: number;
  height: number;
  ground: Colour;
  /** The colour, by row, of each grid line that runs behind the name. */
  rules: Map<number, Colour>;
}

type Column = [x: number, inked: Span];

const FAINTEST = 22;

function stripHeightOf(line: Line): number {
  return Math.max(letterHeightOf(line), 0.75 * heightOf(line.box));
}

/** The level at which a swatch stands beside this line. */
export function stripMiddleOf(line: Line): number {
  return (line.box.top + baselineOf(line)) / 2 + 0.08 * stripHeightOf(line);
}

export function stripOf(raster: Raster, line: Line): Strip {
  const [height, middle] = [stripHeightOf(line), stripMiddleOf(line)];
  // The inside of a legend's frame may be too small to have been found as ground, so it is sampled round the name.
  const { left, top, right, bottom } = grow(line.box, 2);
  const rim = [top, bottom - 1].flatMap((y) => coloursIn(raster, { left, right, top: y, bottom: y + 1 }));
  const [found, sampled] = [line.glyphs[0]!.ground, medianColour(rim)];
  const isOwn = rim.filter((colour) => distance(colour, sampled) < 20).length > 0.6 * rim.length;
  const ground = isOwn ? sampled : found;
  return { raster, middle, height, ground, rules: rulesBehind(raster, padded(line.box, 2, 0.25 * height), ground) };
}

function rulesBehind(raster: Raster, { left, top, right, bottom }: Box, ground: Colour): Map<number, Colour> {
  const rules = new Map<number, Colour>();
  const xs = listOf(right - left, (i) => left + i);
  for (let y = Math.floor(top); y < bottom; y++) {
    const contrastAt = (x: number): number => distance(colourAt(raster, x, y), ground);
    if (!xs.every((x) => contrastAt(x) >= 0.5 * FAINTEST)) continue;
    rules.set(y, colourAt(raster, [...xs].sort((a, b) => contrastAt(a) - contrastAt(b))[xs.length >> 2]!, y));
  }
  return rules;
}

/** The rows between which a column has ink near the text's middle, or `undefined` if it has none. */
function inkedSpan(
  { raster, middle, height, ground, rules }: Strip,
  x: number,
  faintest: number,
  beside?: Span,
): Span | undefined {
  const isInk = (y: number): boolean =>
    y >= 0 &&
    y < raster.height &&
    distanceAt(raster, y * raster.width + x, ground) >= faintest &&
    !(rules.has(y) && distanceAt(raster, y * raster.width + x, rules.get(y)!) < faintest && isLone(y));
  // Where a grid line crosses a swatch of its own colour, the swatch goes on above or below it.
  const isLone = (y: number): boolean =>
    [-2, 2].every((dy) => rules.has(y + dy) || distance(colourAt(raster, x, y + dy), ground) < faintest);
  let [top, bottom] = [Infinity, -Infinity];
  // Following the column before it, so that the outline of a tall hollow swatch is not lost.
  const [from, to] = beside && beside[1] - beside[0] < 2.8 * height ? beside : [middle, middle];
  for (let y = Math.round(Math.min(middle - 0.55 * height, from)); y < Math.max(middle + 0.55 * height, to); y++) {
    if (isInk(y)) [top, bottom] = [Math.min(top, y), y + 1];
  }
  if (top > bottom) return undefined;
  while (top > middle - 2 * height && isInk(top - 1)) top--;
  while (bottom < middle + 2 * height && isInk(bottom)) bottom++;
  return [top, bottom];
}

/** The inked columns on the way from one x to another. JPEG rings round dark ink, so ink is judged by the strongest nearby. */
function columnsOf(strip: Strip, from: number, to: number): Column[] {
  const { raster, height, ground } = strip;
  const xs = listOf(Math.abs(Math.round(to - from)), (i) => from + i * Math.sign(to - from)).filter(
    (x) => x >= 0 && x < raster.width,
  );
  const inked = (faintest: number): Column[] => {
    let span: Span | undefined;
    return xs.flatMap((x): Column[] => {
      span = inkedSpan(strip, x, faintest, span);
      return span ? [[x, span]] : [];
    });
  };
  const nearest = inked(FAINTEST).slice(0, Math.ceil(3 * height));
  // A plot or a bar that stands beyond the swatch is no measure of its ink.
  const short = nearest.filter((column) => depthOf(column) <= 3.5 * height);
  const colours = (short.length > 0.6 * height ? short : nearest).flatMap((column) =>
    coloursIn(raster, boxOf([column])),
  );
  return inked(Math.max(FAINTEST, 0.27 * Math.max(0, ...colours.map((colour) => distance(colour, ground)))));
}

function boxOf(columns: readonly Column[]): Box {
  return unionOf(columns.map(([x, [top, bottom]]) => ({ left: x, right: x + 1, top, bottom })));
}

function depthOf([, [top, bottom]]: Column): number {
  return bottom - top;
}

function strongestColour({ raster, ground }: Strip, box: Box, share: number): Colour {
  const colours = coloursIn(raster, box).sort((a, b) => distance(b, ground) - distance(a, ground));
  const inked = colours.filter((colour) => distance(colour, ground) >= 0.4 * distance(colours[0]!, ground));
  return medianColour(inked.slice(0, Math.ceil(share * inked.length)));
}

/** Tells a small square from a disc, whose outline fills its box almost as well. */
function hasCorners({ raster, ground }: Strip, box: Box): boolean {
  if (widthOf(box) > 1.3 * heightOf(box) || heightOf(box) < 7) return true;
  const { left, top, right, bottom } = grow(box, -0.5);
  const [midX, midY] = centreOf(box);
  const contrast = (x: number, y: number): number => distance(colourAt(raster, x, y), ground);
  const corners = [left, right].flatMap((x) =>
    [top, bottom].map((y) => contrast(x, y) >= 0.3 * Math.min(contrast(midX, y), contrast(x, midY))),
  );
  return corners.filter(Boolean).length >= 3;
}

/** A patch has a straight top and bottom, and is inked all down each side, where letters such as E are open. */
function isClosed({ raster, ground }: Strip, columns: readonly Column[]): boolean {
  const { left, top, right, bottom } = boxOf(columns);
  const isStraight = (ends: number[]): boolean =>
    ends.filter((end) => end === median(ends)).length >= 0.7 * ends.length;
  const isInked = (xs: number[]): boolean => {
    const side = listOf(bottom - top - 2, (i) =>
      Math.max(...xs.map((x) => distance(colourAt(raster, x, top + 1 + i), ground))),
    );
    return Math.min(...side) >= 0.4 * median(side);
  };
  const areLevel = [0, 1].every((end) => isStraight(columns.slice(1, -1).map(([, span]) => span[end]!)));
  return areLevel && isInked([left, left + 1]) && isInked([right - 2, right - 1]);
}

function isThin({ height, middle }: Strip, column: Column): boolean {
  return depthOf(column) <= 0.5 * height + 1 && Math.abs(middleOf(column[1]) - middle) < 0.3 * height + 0.5;
}

/** A level stroke, whole or in dashes, with at most one marker on it. */
function isStroke(strip: Strip, columns: readonly Column[]): boolean {
  const thick = columns.filter((column) => !isThin(strip, column) || depthOf(column) > 0.35 * strip.height + 1);
  const marker = Math.max(0, widthOf(boxOf(thick)));
  return marker <= Math.min(1.7 * strip.height + 1, 0.7 * widthOf(boxOf(columns))) && thick.length >= 0.75 * marker;
}

function isSymmetric(columns: readonly Column[]): boolean {
  const alike = columns.filter(([, span], i) =>
    span.every((end, k) => Math.abs(end - columns.at(-1 - i)![1][k]!) <= 1),
  );
  return alike.length >= 0.6 * columns.length && columns.length === widthOf(boxOf(columns));
}

/** Drops the side of a legend's frame, which a line or a marker may all but touch. */
function withoutWall({ height }: Strip, columns: readonly Column[]): Column[] {
  const fromLeft = [...columns].sort((a, b) => a[0] - b[0]);
  const end = fromLeft.findIndex((column) => depthOf(column) < 1.5 * height);
  const isWall =
    end > 0 && end <= 3 && (fromLeft[end]![0] > fromLeft[end - 1]![0] + 1 || depthOf(fromLeft[end]!) < 0.6 * height);
  return isWall ? fromLeft.slice(end) : fromLeft;
}

function describe(strip: Strip, inked: readonly Column[]): Swatch | undefined {
  const found = withoutWall(strip, inked);
  const { raster, middle, height } = strip;
  const isTall = (column: Column): boolean => depthOf(column) > 2.8 * height;
  const clipped: Span = [Math.round(middle - 0.6 * height), Math.round(middle + 0.6 * height)];
  const columns = found.map((column): Column => (isTall(column) ? [column[0], clipped] : column));
  const swatch = boxOf(columns);
  if (
    columns.length < Math.max(3, 0.3 * height) ||
    widthOf(swatch) < 0.4 * height ||
    Math.abs(centreOf(swatch)[1] - middle) > 0.6 * height
  )
    return undefined;
  const isJoined = found.filter(isTall).length > 0.5 * found.length;
  const depth = quantile(columns.map(depthOf), 0.75);
  const full = columns.filter((column) => depthOf(column) >= 0.95 * depth - (depth > 7 ? 1 : 0)).length;
  if (
    full >= 0.8 * widthOf(swatch) - 1 &&
    depth >= Math.max(4, 0.5 * height) &&
    depth >= 0.75 * heightOf(swatch) &&
    hasCorners(strip, swatch)
  ) {
    const inner = grow(swatch, -Math.max(1, 0.25 * Math.min(widthOf(swatch), heightOf(swatch))));
    return {
      swatch,
      shape: "patch",
      colour: medianColour(coloursIn(raster, inner)),
      isJoined,
      isDrawn: isClosed(strip, columns),
    };
  }
  const shape = widthOf(swatch) >= 1.6 * heightOf(swatch) ? "line" : "marker";
  const isDrawn = shape === "line" ? isStroke(strip, columns) && widthOf(swatch) > 1.2 * height : isSymmetric(columns);
  return { swatch, shape, colour: strongestColour(strip, swatch, shape === "line" ? 0.4 : 0.6), isJoined, isDrawn };
}

/** The sample of ink that stands alone beside a name: to its left, or with `direction` 1 to its right, within `room`. */
export function swatchBeside(raster: Raster, line: Line, direction: number, room: number): Swatch | undefined {
  const strip = stripOf(raster, line);
  const { height } = strip;
  const start = direction < 0 ? line.box.left - 2 : line.box.right + 1;
  const isFlat = (column: Column): boolean => isThin(strip, column);
  const kept: Column[] = [];
  const columns = columnsOf(strip, start, start + direction * Math.max(0, Math.min(13 * height, room - 2)));
  // An upright grid line may run between the name and its swatch.
  const ruled = columns.findIndex((column) => depthOf(column) <= 3.5 * height);
  for (const column of columns.slice(ruled > 0 && ruled <= 3 ? ruled : 0)) {
    const last = kept.at(-1);
    const gap = Math.abs(column[0] - (last?.[0] ?? start)) - 1;
    if (gap > (last ? (isFlat(column) ? 0.8 * height : isFlat(last) ? 0.5 * height : 0) : 4.5 * height)) break;
    if (
      last &&
      gap > 0 &&
      kept.length > 0.55 * height &&
      kept.filter(isFlat).length < 0.3 * kept.length &&
      !isFlat(column)
    )
      break;
    if (last && depthOf(column) > 2.8 * height && (gap > 0 || isFlat(last))) break;
    kept.push(column);
  }
  return widthOf(boxOf(kept)) <= 10 * height ? describe(strip, kept) : undefined;
}

/** The swatch in this part of a strip, where other entries of its legend have theirs. */
export function swatchWithin(strip: Strip, [left, right]: Span): Swatch | undefined {
  return describe(strip, columnsOf(strip, Math.round(left), Math.round(right)));
}

export function isOfSize(a: Swatch, b: Swatch): boolean {
  const isNear = (sizeOf: typeof widthOf): boolean =>
    Math.abs(sizeOf(a.swatch) - sizeOf(b.swatch)) <= 1 + 0.12 * sizeOf(b.swatch);
  return isNear(widthOf) && (isNear(heightOf) || (a.shape === "line" && b.shape === "line"));
}

/** Whether `a` is plainly a swatch, and of the size of `b`. */
export function isTwin(a: Swatch, b: Swatch): boolean {
  return a.isDrawn && isOfSize(a, b);
}
