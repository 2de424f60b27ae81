import { type Line, letterHeightOf } from "@unchart/ocr";
import { type Box, type Colour, centreOf, grow, heightOf, median, type Raster, unionOf, widthOf } from "@unchart/table";
import { coloursIn, distance, distanceAt, medianColour } from "../pixels/colour.ts";
import type { LegendEntry } from "../scene.ts";
import type { Span } from "./lattice.ts";

export type Swatch = Omit<LegendEntry, "name">;

const FAINTEST = 22;

/** The rows between which a column has ink near the text's middle, or `undefined` if it has none. */
function inkedSpan(
  raster: Raster,
  x: number,
  middle: number,
  height: number,
  ground: Colour,
  faintest: number,
): Span | undefined {
  const isInk = (y: number): boolean =>
    y >= 0 && y < raster.height && distanceAt(raster, y * raster.width + x, ground) >= faintest;
  let [top, bottom] = [Infinity, -Infinity];
  for (let y = Math.round(middle - 0.55 * height); y < middle + 0.55 * height; y++) {
    if (isInk(y)) [top, bottom] = [Math.min(top, y), y + 1];
  }
  if (top > bottom) return undefined;
  while (top > middle - 2 * height && isInk(top - 1)) top--;
  while (bottom < middle + 2 * height && isInk(bottom)) bottom++;
  return [top, bottom];
}

function strongestColour(raster: Raster, box: Box, ground: Colour, share: number): Colour {
  const colours = coloursIn(raster, box).sort((a, b) => distance(b, ground) - distance(a, ground));
  const inked = colours.filter((colour) => distance(colour, ground) >= 0.4 * distance(colours[0]!, ground));
  return medianColour(inked.slice(0, Math.ceil(share * inked.length)));
}

function describe(raster: Raster, swatch: Box, columns: readonly Span[], ground: Colour, height: number): Swatch {
  const depths = columns.map(([top, bottom]) => bottom - top);
  const full = depths.filter((depth) => depth >= heightOf(swatch) - 1 - 0.05 * heightOf(swatch)).length;
  const isBlock = full >= 0.8 * widthOf(swatch) - 1 && heightOf(swatch) >= Math.max(4, 0.5 * height);
  if (isBlock) {
    const inner = grow(swatch, -Math.max(1, 0.25 * Math.min(widthOf(swatch), heightOf(swatch))));
    return { swatch, shape: "patch", colour: medianColour(coloursIn(raster, inner)) };
  }
  const shape = widthOf(swatch) >= 1.6 * heightOf(swatch) ? "line" : "marker";
  return { swatch, shape, colour: strongestColour(raster, swatch, ground, shape === "line" ? 0.4 : 0.6) };
}

/** The sample of ink that stands alone beside a name: to its left, or with `direction` 1 to its right. */
export function swatchBeside(
  raster: Raster,
  line: Line,
  direction: number,
  faintest: number = FAINTEST,
): Swatch | undefined {
  const height = Math.max(letterHeightOf(line), 0.75 * heightOf(line.box));
  const middle = (line.box.top + median(line.glyphs.map(({ box }) => box.bottom))) / 2 + 0.08 * height;
  const { ground } = line.glyphs[0]!;
  const start = direction < 0 ? line.box.left - 2 : line.box.right + 1;
  const spans = new Map<number, Span>();
  for (let x = start; x >= 0 && x < raster.width && Math.abs(x - start) < 9 * height; x += direction) {
    const span = inkedSpan(raster, x, middle, height, ground, faintest);
    if (span) spans.set(x, span);
  }
  // JPEG rings round dark ink, so what counts as ink depends on the strongest nearby.
  const nearest = [...spans].slice(0, Math.ceil(2 * height));
  const peak = Math.max(
    0,
    ...nearest.flatMap(([x, [top, bottom]]) =>
      coloursIn(raster, { left: x, right: x + 1, top, bottom }).map((colour) => distance(colour, ground)),
    ),
  );
  if (faintest === FAINTEST && 0.27 * peak > FAINTEST) return swatchBeside(raster, line, direction, 0.27 * peak);
  const kept: [number, Span][] = [];
  for (const [x, span] of spans) {
    const last = kept.at(-1);
    const gap = Math.abs(x - (last?.[0] ?? start)) - 1;
    const isThin = ([top, bottom]: Span): boolean => bottom - top <= 0.5 * height + 1;
    const isTall = span[1] - span[0] > 3 * height;
    if (gap > (last ? (isThin(span) ? 0.7 * height : isThin(last[1]) ? 0.4 * height : 0) : 3 * height)) break;
    if (
      last &&
      gap > 0 &&
      widthOf(boxOf(kept)) > 0.5 * height &&
      kept.every(([, one]) => one[1] - one[0] > 0.5 * height)
    )
      break;
    if (isTall && last && (gap > 0 || isThin(last[1]))) break;
    kept.push([x, isTall ? [middle - 0.6 * height, middle + 0.6 * height] : span]);
  }
  if (kept.length < Math.max(3, 0.3 * height)) return undefined;
  const box = boxOf(kept);
  const isCentred = Math.abs(centreOf(box)[1] - middle) <= 0.6 * height;
  return isCentred && widthOf(box) <= 7.5 * height
    ? describe(
        raster,
        box,
        kept.map(([, span]) => span),
        ground,
        height,
      )
    : undefined;
}

function boxOf(columns: readonly [number, Span][]): Box {
  return unionOf(columns.map(([x, [top, bottom]]) => ({ left: x, right: x + 1, top, bottom })));
}
