// Bars as the network sees them, with their edges then placed by the ink.
import {
  type Box,
  centreOf,
  heightOf,
  holds,
  listOf,
  median,
  type Raster,
  transformBox,
  widthOf,
  zoomOf,
} from "@unchart/table";
import type { Shape } from "../drawing/shapes.ts";
import { colourAt, distance, medianColour } from "../pixels/colour.ts";
import { blobsOf } from "../pixels/mask.ts";
import { outwards, SIDES } from "../pixels/sides.ts";
import { isUpright, orient, type Side, spanOf } from "../spans.ts";
import { maskOf } from "./bands.ts";
import type { Planes } from "./network.ts";

/** By how many of the network's pixels a bar's mask stops short of its edges. */
const TRIM = 1.5;
const EDGE_ERROR = 1;
const MOST_BARS = 400;

/** Where the colour changes most near a side. Across an outline it changes twice, and the edge is between. */
function edgeOf(raster: Raster, box: Box, side: Side, reach: number): number {
  const [from, to] = spanOf(box, isUpright(side));
  const probes = listOf(9, (index) => from + ((index + 1.5) * (to - from)) / 11);
  const start = Math.round(box[side]) - reach;
  const colours = listOf(2 * reach, (step) =>
    medianColour(probes.map((along) => colourAt(raster, ...orient([start + step, along], !isUpright(side))))),
  );
  const changes = colours.slice(1).map((colour, step) => distance(colour, colours[step]!));
  const strong = changes.flatMap((change, step) =>
    change > 0.25 * Math.max(40, ...changes) ? { change, place: start + step + 1 } : [],
  );
  const total = strong.reduce((sum, { change }) => sum + change, 0);
  return total > 0 ? strong.reduce((sum, { change, place }) => sum + change * place, 0) / total : box[side];
}

export function seenBars(raster: Raster, masks: Planes, plot: Box): Shape[] {
  const pixel = zoomOf(masks.toPicture) / masks.stride;
  const blobs = blobsOf(maskOf(masks, "bar"), masks, false).filter(
    ({ box, pixels }) => pixels.length >= 3 && pixels.length > 0.6 * widthOf(box) * heightOf(box),
  );
  const boxes = blobs.map(({ box }) => transformBox(masks.toPicture, box)).filter((box) => holds(plot, centreOf(box)));
  return boxes.slice(0, MOST_BARS).map((seen, order) => {
    const rough = Object.fromEntries(
      SIDES.map((side) => [side, seen[side] + outwards(side) * TRIM * pixel]),
    ) as unknown as Box;
    const reach = Math.ceil(Math.min(3 * pixel + 1, median([widthOf(rough), heightOf(rough), 0]) / 2 + 1));
    const box = Object.fromEntries(SIDES.map((side) => [side, edgeOf(raster, rough, side, reach)])) as unknown as Box;
    const { left, top, right, bottom } = box;

    return {
      box,
      order,
      object: order,
      closed: true,
      error: EDGE_ERROR,
      vertices: [
        [left, top],
        [right, top],
        [right, bottom],
        [left, bottom],
      ],
    };
  });
}
