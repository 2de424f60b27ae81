import {
  type Box,
  type Colour,
  centreOf,
  gapX,
  grow,
  heightOf,
  listOf,
  padded,
  quantile,
  type Raster,
  runsBy,
  unionOf,
  wholePixels,
  widthOf,
} from "@unchart/table";
import { colourAt, coloursIn, distance, distanceAt, medianColour } from "../pixels/colour.ts";
import type { LegendEntry } from "../scene.ts";
import type { Span } from "../spans.ts";
import type { Text } from "./elements.ts";

export type Swatch = Pick<LegendEntry, "swatch" | "shape" | "colour">;

/** The strip of the picture beside a name in which its swatch would lie. */
interface Strip {
  raster: Raster;
  middle: number;
  height: number;
  ground: Colour;
  /** The colour, by row, of each grid line that runs behind the name. */
  rules: Map<number, Colour>;
}

type Column = [x: number, inked: Span];

const FAINTEST = 22;

function stripOf(raster: Raster, label: Text, seen: Box): Strip {
  const { left, top, right, bottom } = grow(label.box, 2);
  const rim = [top, bottom - 1].flatMap((y) => coloursIn(raster, { left, right, top: y, bottom: y + 1 }));
  const ground = medianColour(rim);
  const rules = rulesBehind(raster, wholePixels(raster, padded(label.box, 2, 0.25 * label.height)), ground);
  return { raster, middle: centreOf(seen)[1], height: label.height, ground, rules };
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
  const depth = quantile(columns.map(depthOf), 0.75);
  const full = columns.filter((column) => depthOf(column) >= 0.95 * depth - (depth > 7 ? 1 : 0)).length;
  if (
    full >= 0.8 * widthOf(swatch) - 1 &&
    depth >= Math.max(4, 0.5 * height) &&
    depth >= 0.75 * heightOf(swatch) &&
    hasCorners(strip, swatch)
  ) {
    const inner = grow(swatch, -Math.max(1, 0.25 * Math.min(widthOf(swatch), heightOf(swatch))));
    return { swatch, shape: "patch", colour: medianColour(coloursIn(raster, inner)) };
  }
  const shape = widthOf(swatch) >= 1.6 * heightOf(swatch) ? "line" : "marker";
  return { swatch, shape, colour: strongestColour(strip, swatch, shape === "line" ? 0.4 : 0.6) };
}

/** The exact box, sort and colour of the swatch that was seen roughly here, beside this label. */
export function swatchAt(raster: Raster, seen: Box, label: Text): Swatch {
  const strip = stripOf(raster, label, seen);
  const slack = 0.35 * label.height + 1;
  const isBefore = centreOf(seen)[0] < label.centre[0];
  const left = Math.max(seen.left - slack, isBefore ? 0 : label.box.right + 1);
  const right = Math.min(seen.right + slack, isBefore ? label.box.left - 1 : raster.width);
  const found = right > left ? describe(strip, columnsOf(strip, Math.round(left), Math.round(right))) : undefined;
  if (found && heightOf(found.swatch) < heightOf(seen) + 3 * slack) return found;
  // Swatches that touch, or that are too pale to tell from the page, are taken as they were seen.
  const swatch = wholePixels(raster, seen);
  return { swatch, shape: found?.shape ?? "patch", colour: found?.colour ?? medianColour(coloursIn(raster, swatch)) };
}

/** Whether a sample of ink of about this size stands here. */
export function hasSwatch(raster: Raster, box: Box, label: Text): boolean {
  const strip = stripOf(raster, label, box);
  const slack = 0.3 * label.height;
  const found = describe(strip, columnsOf(strip, Math.round(box.left - slack), Math.round(box.right + slack)))?.swatch;
  return (
    found !== undefined &&
    Math.abs(widthOf(found) - widthOf(box)) < 0.25 * widthOf(box) + 1.5 &&
    heightOf(found) < Math.max(1.5 * label.height, heightOf(box) + 2)
  );
}

/** The ink just before a label, if it is of a swatch's size and ends short of `wall`. The end of a curve runs on. */
export function inkBefore(raster: Raster, label: Text, wall: number): Box | undefined {
  const { box, centre, height } = label;
  const strip = { ...stripOf(raster, label, box), middle: centre[1] };
  const end = Math.round(Math.max(wall + 1, box.left - 11 * height));
  const columns = end < box.left - 2 ? columnsOf(strip, Math.round(box.left - 2), end) : [];
  const tall = columns.findIndex((column) => depthOf(column) > 2.8 * height);
  const [own] = runsBy(tall < 0 ? columns : columns.slice(0, tall), ([x]) => -x, 0.8 * height);
  const found = own && describe(strip, own)?.swatch;
  return found && gapX(found, box) < 3 * height && widthOf(found) < 8 * height && found.left > end + 1
    ? found
    : undefined;
}
