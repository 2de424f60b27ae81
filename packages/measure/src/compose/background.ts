import {
  type Box,
  type Colour,
  grow,
  heightOf,
  holds,
  listOf,
  type Position,
  type Raster,
  widthOf,
} from "@unchart/table";
import { chroma, colourAt, distance, medianColour } from "../pixels/colour.ts";
import type { LegendEntry } from "../scene.ts";

const SAME = 12;
const PLACES_A_SIDE = 41;
/** Far enough in to clear a plot whose box is a little too large, and still within the margin left round the marks. */
const INSET = 0.035;

/**
 * The colour behind the marks: what lines most of the plot's rim. Marks may line it too, so a colour counts for less
 * when it is vivid, unlike the page or in the legend.
 */
export function backgroundOf(raster: Raster, plot: Box | undefined, legend: readonly LegendEntry[]): Colour {
  const whole = { left: 0, top: 0, right: raster.width, bottom: raster.height };
  const coloursAt = (places: Position[]): Colour[] => places.map(([x, y]) => colourAt(raster, x, y));
  // A band well inside the picture's edge misses both a border and a pie in the middle.
  if (!plot) return medianColour(coloursAt(ringIn(whole, 0.075).flat()));
  const rim = coloursAt(ringIn(plot, INSET).slice(0, 3).flat());
  const outside = [0.01, 0.04]
    .flatMap((inset) => ringIn(whole, inset).flat())
    .filter((at) => !holds(grow(plot, 2), at));
  const page = medianColour(outside.length > 0 ? coloursAt(outside) : rim);
  const like = (colour: Colour): Colour[] => rim.filter((other) => distance(colour, other) < SAME);
  const votes = (colour: Colour): number => {
    const isKeyed = legend.some(
      (entry) => distance(entry.colour, colour) < Math.min(2 * SAME, distance(page, colour) / 2),
    );
    return (
      (like(colour).length + 1) /
      (1 + chroma(colour) / 30 + distance(colour, page) / 200 + (isKeyed ? 5 + chroma(colour) : 0))
    );
  };
  const [best] = [...rim, page].map((colour) => ({ colour, votes: votes(colour) })).sort((a, b) => b.votes - a.votes);
  return medianColour([best!.colour, ...like(best!.colour)]);
}

/** Places along the top, left, right and bottom of a box, about this share of its size further in. */
function ringIn(box: Box, inset: number): Position[][] {
  const side = (place: (along: number, depth: number) => Position): Position[] =>
    listOf(PLACES_A_SIDE, (n) => {
      // The depth wavers, so that no side runs along a grid line.
      const depth = inset * (0.7 + 0.15 * (n % 5));
      // So do the steps, or they might all miss the gaps between bars.
      const [across, down] = place(inset + ((1 - 2 * inset) * (n + ((n * 0.618) % 1))) / PLACES_A_SIDE, depth);
      return [box.left + across * widthOf(box), box.top + down * heightOf(box)];
    });
  return [
    side((along, depth) => [along, depth]),
    side((along, depth) => [depth, along]),
    side((along, depth) => [1 - depth, along]),
    side((along, depth) => [along, 1 - depth]),
  ];
}
