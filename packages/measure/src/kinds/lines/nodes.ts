import type { Position } from "@unchart/table";
import type { Drawing } from "./drawing.ts";
import { pixelAt } from "./sheet.ts";

/** Beyond this a strip is a texture or a crowd of markers. */
const MOST_NODES_A_STRIP = 48;

/** The places that a line may pass through: the middle of each piece of ink in each narrow upright strip. */
export function nodesByStrip(drawing: Drawing, stripWidth: number): Position[][] {
  const { area, width, ink, likeliest, pens } = drawing;
  const count = Math.ceil((area.right - area.left) / stripWidth);
  const pixelsByStrip = Array.from({ length: count }, (): number[][] => pens.map(() => []));
  for (const at of drawing.pixels) {
    if (ink[at]) pixelsByStrip[Math.floor(((at % width) - area.left) / stripWidth)]![likeliest[at]!]?.push(at);
  }
  return pixelsByStrip.map((byPen) => {
    const places = byPen.flatMap((pixels) => runsOf(drawing, pixels).flatMap((run) => placesIn(drawing, run)));
    return places.length > MOST_NODES_A_STRIP ? [] : places;
  });
}

/** Parts a strip's pixels wherever a row is blank, except across the inside of a hollow marker. */
function runsOf({ width, holes }: Drawing, pixels: number[]): number[][] {
  const runs: number[][] = [];
  let lastRow = -Infinity;
  for (const at of pixels.sort((a, b) => a - b)) {
    const row = Math.floor(at / width);
    const isAcrossHole = holes[at - width] && holes[(lastRow + 1) * width + (at % width)];
    if (row > lastRow + 1 && !isAcrossHole) runs.push([]);
    runs.at(-1)!.push(at);
    lastRow = row;
  }
  return runs;
}

/** The middle of a run, and those of its ends that may be a peak, a corner or one of two lines side by side. */
function placesIn(drawing: Drawing, run: number[]): Position[] {
  const { width, textHeight, ink } = drawing;
  const [top, bottom] = [Math.floor(run[0]! / width), Math.floor(run.at(-1)! / width) + 1];
  const end = Math.max(2, Math.round(textHeight / 5));
  const middle = centroidOf(drawing, run);
  if (bottom - top < 2 * end + 1) return [middle];
  const centre = pixelAt(drawing, ...middle);
  const isBroad = (ink[centre - end] && ink[centre + end]) || !ink[centre];
  const stops = (at: number): boolean => !ink.subarray(at - end - 1, at + end + 2).includes(1);
  const places = [middle];
  if (isBroad || stops(run[0]! - 2 * width))
    places.push(
      centroidOf(
        drawing,
        run.filter((at) => at < (top + end) * width),
      ),
    );
  if (isBroad || stops(run.at(-1)! + 2 * width))
    places.push(
      centroidOf(
        drawing,
        run.filter((at) => at >= (bottom - end) * width),
      ),
    );
  return places;
}

function centroidOf({ width, strength }: Drawing, pixels: number[]): Position {
  let [mass, x, y] = [0, 0, 0];
  for (const at of pixels) {
    mass += strength[at]!;
    x += strength[at]! * (at % width);
    y += strength[at]! * Math.floor(at / width);
  }
  return [x / mass + 0.5, y / mass + 0.5];
}
