import type { Box, Colour, Raster } from "@unchart/table";
import { wholePixels } from "@unchart/table";
import { colourAt, distance, distanceAt } from "./colour.ts";

const SAME = 24;

export function copyOf(raster: Raster): Raster {
  return { ...raster, rgb: new Uint8Array(raster.rgb) };
}

export function paint({ width, rgb }: Raster, x: number, y: number, colour: Colour): void {
  for (let channel = 0; channel < 3; channel++) {
    rgb[3 * (y * width + x) + channel] = Math.min(255, Math.max(0, Math.round(colour[channel]!)));
  }
}

/** What enters a box along one row or column: the colours at its two ends, and how far each runs in unchanged. */
interface Crossing {
  before: Colour;
  after: Colour;
  from: number;
  to: number;
}

function crossingOf(colourOf: (step: number) => Colour, start: number, end: number): Crossing {
  const [before, after] = [colourOf(start - 1), colourOf(end)];
  let [from, to] = [start, end];
  while (from < to && distance(colourOf(from), before) < SAME) from++;
  while (to > from && distance(colourOf(to - 1), after) < SAME) to--;
  return { before, after, from, to };
}

/** Paints out the text in a box by carrying on the fills around it, so that edges running through it survive. */
export function erase(raster: Raster, box: Box): void {
  const { left, top, right, bottom } = wholePixels(raster, box);
  const columns: Crossing[] = [];
  for (let x = left; x < right; x++) columns.push(crossingOf((y) => colourAt(raster, x, y), top, bottom));
  for (let y = top; y < bottom; y++) {
    const row = crossingOf((x) => colourAt(raster, x, y), left, right);
    const isUnbroken = distance(row.before, row.after) < SAME;
    for (let x = row.from; x < row.to; x++) {
      if (isUnbroken && distanceAt(raster, y * raster.width + x, row.before) === 0) continue;
      const column = columns[x - left]!;
      if (y < column.from || y >= column.to) continue;
      const unbroken = [row, column].filter(({ before, after }) => distance(before, after) < SAME);
      const choices = (unbroken.length > 0 ? unbroken : [row, column]).flatMap(({ before, after }) => [before, after]);
      const own = colourAt(raster, x, y);
      paint(
        raster,
        x,
        y,
        choices.reduce((best, colour) => (distance(colour, own) < distance(best, own) ? colour : best)),
      );
    }
  }
}

/** Paints out the masked pixels in a box from their nearest unmasked neighbours, by choice two that agree. */
export function eraseMasked(raster: Raster, mask: Uint8Array, box: Box): void {
  const { left, top, right, bottom } = wholePixels(raster, box);
  const reach = (x: number, y: number, dx: number, dy: number): { colour: Colour; steps: number } => {
    let steps = 1;
    while (mask[(y + steps * dy) * raster.width + x + steps * dx]) steps++;
    return { colour: colourAt(raster, x + steps * dx, y + steps * dy), steps };
  };
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) {
      if (!mask[y * raster.width + x]) continue;
      const pairs = [
        [reach(x, y, 0, -1), reach(x, y, 0, 1)],
        [reach(x, y, -1, 0), reach(x, y, 1, 0)],
      ] as const;
      const costs = pairs.map(([a, b]) => (a.steps + b.steps) * (distance(a.colour, b.colour) < SAME ? 1 : 8));
      const [a, b] = pairs[costs[0]! <= costs[1]! ? 0 : 1];
      paint(raster, x, y, a.steps <= b.steps ? a.colour : b.colour);
    }
  }
}
