import { type Box, type Colour, grow, type Raster, widthOf } from "@unchart/table";
import { colourAt, coloursIn, distance, distanceAt, medianColour } from "../../pixels/colour.ts";
import { blobsOf, type Size } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";

/** A bar, a band or a shaded range: to a line, a backdrop of another colour. */
export interface Fill {
  colour: Colour;
  box: Box;
}

interface Layer {
  colour: Colour;
  flat: Uint8Array;
}

const SAME_COLOUR = 14;
const MOST_COLOURS = 24;

/** Patches of one colour that are too broad to be a marker or a stroke. */
export function findFills(scene: Scene, contrast: Uint8Array, area: Box): Fill[] {
  const { raster, textHeight } = scene;
  const cell = Math.max(3, Math.round(textHeight * 0.45));
  const grid = {
    width: Math.max(0, Math.floor((area.right - area.left - 1) / cell)),
    height: Math.max(0, Math.floor((area.bottom - area.top - 1) / cell)),
  };
  const layers = flatLayers(raster, contrast, area, grid, cell);
  const inPixels = ({ left, top, right, bottom }: Box): Box => ({
    left: area.left + (left - 1) * cell - 2,
    top: area.top + (top - 1) * cell - 2,
    right: area.left + (right + 1) * cell + 2,
    bottom: area.top + (bottom + 1) * cell + 2,
  });
  const parts = layers.map(({ colour, flat }) => ({ colour, flat, blobs: blobsOf(flat, grid) }));
  const patches = parts.flatMap(({ colour, flat, blobs }) =>
    blobs
      .filter(({ box, pixels }) => isBroad(box, pixels, grid.width, flat))
      .map(({ box }) => ({ colour, box: inPixels(box) })),
  );
  // Bands narrow and overlap, so once there is one, every pale patch is taken for a part of one.
  const pale = parts.filter(({ colour }) => isPale(scene, colour));
  const margins = marginsOf(scene, area);
  const hasBand = pale
    .filter(({ colour }) => margins.every((margin) => distance(margin.colour, colour) > SAME_COLOUR))
    .some(({ blobs }) => blobs.some(({ box, pixels }) => pixels.length >= 30 && pixels.length > 1.6 * widthOf(box)));
  const bands = hasBand ? pale.map(({ colour }) => ({ colour, box: area })) : [];
  return [...patches, ...bands, ...margins];
}

/** For each colour, a mask of the cells that are evenly filled with it. */
function flatLayers(raster: Raster, contrast: Uint8Array, area: Box, grid: Size, cell: number): Layer[] {
  const corners = [cell, cell * raster.width, cell * raster.width + cell, (cell >> 1) * (raster.width + 1)];
  const layers: Layer[] = [];
  for (let row = 0; row < grid.height; row++) {
    for (let column = 0; column < grid.width; column++) {
      const [x, y] = [area.left + column * cell, area.top + row * cell];
      const at = y * raster.width + x;
      if (contrast[at]! < SAME_COLOUR) continue;
      const colour = colourAt(raster, x, y);
      if (corners.some((corner) => distanceAt(raster, at + corner, colour) > SAME_COLOUR)) continue;
      let layer = layers.find((other) => distance(other.colour, colour) <= SAME_COLOUR);
      if (!layer && layers.length < MOST_COLOURS) {
        layer = { colour, flat: new Uint8Array(grid.width * grid.height) };
        layers.push(layer);
      }
      if (layer) layer.flat[row * grid.width + column] = 1;
    }
  }
  return layers;
}

/** Faint enough for a line to show on it, and not the colour of a line in the legend. */
function isPale({ background, legend }: Scene, colour: Colour): boolean {
  const isKeyed = legend.some((entry) => entry.shape !== "patch" && distance(entry.colour, colour) < 3 * SAME_COLOUR);
  return !isKeyed && distance(colour, background) < 170;
}

/** The page around the plot, where it has another colour. */
function marginsOf({ raster, plot, background }: Scene, area: Box): Fill[] {
  const margins = [
    { ...area, bottom: plot.top },
    { ...area, top: plot.bottom },
    { ...area, right: plot.left },
    { ...area, left: plot.right },
  ];
  return margins
    .map((box) => ({ colour: medianColour(coloursIn(raster, box)), box: grow(box, 2) }))
    .filter(({ colour }) => distance(colour, background) > SAME_COLOUR / 2);
}

// A string of touching markers is flat too, but neither upright like a bar nor deep like a band.
function isBroad({ left, top, right, bottom }: Box, cells: number[], stride: number, flat: Uint8Array): boolean {
  if (bottom - top >= 7 && cells.length >= 0.8 * (right - left) * (bottom - top)) return true;
  const around = [-2, 2, -2 * stride, 2 * stride, -stride - 1, -stride + 1, stride - 1, stride + 1];
  return cells.filter((at) => around.every((step) => flat[at + step])).length >= 6;
}
