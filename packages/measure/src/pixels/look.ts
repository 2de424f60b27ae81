import { type Box, type Colour, centreOf, grow, heightOf, mean, median, type Raster, widthOf } from "@unchart/table";
import { coloursIn, distance, meanColour, medianColour } from "./colour.ts";

/** What a fill looks like, plain or patterned. */
export interface Look {
  colour: Colour;
  /** 0 for a plain fill; high for a hatched one, whose `colour` is then its average. */
  grain: number;
}

const LEAST_GRAIN = 25;

export function lookOf(raster: Raster, box: Box): Look {
  const colours = coloursIn(raster, box);
  const usual = medianColour(colours);
  const strays = colours.filter((colour) => distance(colour, usual) > 2 * LEAST_GRAIN);
  if (strays.length < colours.length / 7) return { colour: usual, grain: 0 };
  const colour = meanColour(colours);
  return { colour, grain: mean(colours.map((each) => distance(each, colour))) };
}

/** The look of a legend's swatch, inside its outline. */
export function swatchLook(raster: Raster, swatch: Box): Look {
  const size = Math.min(widthOf(swatch), heightOf(swatch));
  const [wide, narrow] = [5, 3].map((part) => lookOf(raster, grow(swatch, -size / part)));
  // A thick outline passes for a pattern until it is left out; a real pattern shows in the middle rows too.
  const middle = lookOf(raster, {
    ...grow(swatch, -size / 3),
    top: centreOf(swatch)[1] - 1,
    bottom: centreOf(swatch)[1] + 1,
  });
  if (middle.grain > 0) return wide!;
  if (narrow!.grain === 0 && distance(narrow!.colour, middle.colour) < LEAST_GRAIN) return narrow!;
  return wide!.grain > 0 && size >= 9 && isOnlyOutlined(raster, swatch, middle.colour) ? middle : wide!;
}

/** Whether a column down a swatch crosses its fill just once, however blurred the outline is. Stripes would cut it. */
function isOnlyOutlined(raster: Raster, swatch: Box, fill: Colour): boolean {
  const [x] = centreOf(swatch);
  const column = coloursIn(raster, { ...grow(swatch, -1), left: x, right: x + 1 });
  const areFill = column.map((colour) => distance(colour, fill) < 3 * LEAST_GRAIN);
  const inner = areFill.slice(areFill.indexOf(true), areFill.lastIndexOf(true));
  return inner.length > 0.25 * column.length && inner.every(Boolean);
}

export function lookDistance(a: Look, b: Look): number {
  return distance(a.colour, b.colour) + Math.abs(a.grain - b.grain) / 2;
}

export function usualLook(looks: readonly Look[]): Look {
  return { colour: medianColour(looks.map(({ colour }) => colour)), grain: median(looks.map(({ grain }) => grain)) };
}
