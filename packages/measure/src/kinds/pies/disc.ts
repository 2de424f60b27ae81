import {
  type Box,
  type Colour,
  centreOf,
  grow,
  heightOf,
  holds,
  listOf,
  median,
  type Position,
  type Raster,
  transformBox,
  widthOf,
} from "@unchart/table";
import { colourAt, distance } from "../../pixels/colour.ts";
import { blobsOf, dilate } from "../../pixels/mask.ts";

/** A pie, or with a hole a doughnut. */
export interface Disc {
  centre: Position;
  radius: number;
  hole: number;
  /** The share of the rim that lies on the circle. */
  roundness: number;
}

const CONTRAST = 20;
const COARSE_CELLS = 120;
const RAYS = 72;

/** Angles run clockwise from twelve o'clock, in turns. */
export function placeOn([x, y]: Position, radius: number, turn: number): Position {
  return [x + radius * Math.sin(2 * Math.PI * turn), y - radius * Math.cos(2 * Math.PI * turn)];
}

export function turnOf([centreX, centreY]: Position, [x, y]: Position): number {
  return (Math.atan2(x - centreX, centreY - y) / (2 * Math.PI) + 1) % 1;
}

/** The box round the largest broad patch of ink in the plot. */
export function patchIn(raster: Raster, background: Colour, plot: Box): Box | undefined {
  const isInk = ([x, y]: Position): boolean =>
    holds(plot, [x, y]) && distance(colourAt(raster, x, y), background) > CONTRAST;
  const cell = Math.max(1.5, Math.max(widthOf(plot), heightOf(plot)) / COARSE_CELLS);
  const size = { width: Math.floor(raster.width / cell), height: Math.floor(raster.height / cell) };
  const broad = Uint8Array.from({ length: size.width * size.height }, (_, index) => {
    const [x, y] = [(index % size.width) * cell, Math.floor(index / size.width) * cell];
    return Number(
      [-0.4, 0.5, 1.4].every(
        (step) => isInk([x + step * cell, y + step * cell]) && isInk([x + step * cell, y + (1 - step) * cell]),
      ),
    );
  });
  const { box } = blobsOf(dilate(broad, size, 3), size).sort((a, b) => b.pixels.length - a.pixels.length)[0] ?? {};
  return box && widthOf(box) > 16 ? transformBox([cell, 0, 0, cell, 0, 0], grow(box, -2.5)) : undefined;
}

/** The circle that most of the rim of the ink in this box lies on, if there is one. */
export function findDisc(raster: Raster, background: Colour, box: Box): Disc | undefined {
  const isInk = ([x, y]: Position): boolean => distance(colourAt(raster, x, y), background) > CONTRAST;
  let centre = centreOf(box);
  const reach = 0.6 * Math.max(widthOf(box), heightOf(box));
  let rays = raysFrom(centre, reach, isInk);
  for (let round = 0; round < 6; round++) {
    const radius = median(rays.map(({ outer }) => outer));
    if (
      rays.filter(({ outer }) => Math.abs(outer - radius) < radius / 2 ** Math.min(4, round + 2)).length <
      0.45 * RAYS
    )
      return undefined;
    const slack = radius / 2 ** (round + 2);
    const pulls = rays.map(({ outer }, ray) =>
      placeOn([0, 0], Math.max(-slack, Math.min(slack, outer - radius)), ray / RAYS),
    );
    centre = pulls.reduce(([x, y], [dx, dy]) => [x + (2 * dx) / RAYS, y + (2 * dy) / RAYS], centre);
    rays = raysFrom(centre, reach, isInk);
  }
  const radius = median(rays.map(({ outer }) => outer));
  const roundness = rays.filter(({ outer }) => Math.abs(outer - radius) < 1.5 + radius / 50).length / RAYS;
  return roundness > 0.5 && radius < reach - 2
    ? { centre, radius, roundness, hole: median(rays.map(({ inner }) => inner)) }
    : undefined;
}

/** Where each ray enters and leaves its longest stretch of ink. */
function raysFrom(
  centre: Position,
  reach: number,
  isInk: (place: Position) => boolean,
): { inner: number; outer: number }[] {
  return listOf(RAYS, (ray) => {
    let longest = { inner: 0, outer: 0 };
    for (let inner = 0, outer = 0; outer < reach; outer++) {
      if (!isInk(placeOn(centre, outer, ray / RAYS))) inner = outer;
      else if (outer - inner > longest.outer - longest.inner) longest = { inner, outer };
    }
    return longest;
  });
}
