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
  return narrow!.grain === 0 && middle.grain === 0 && distance(narrow!.colour, middle.colour) < LEAST_GRAIN
    ? narrow!
    : wide!;
}

export function lookDistance(a: Look, b: Look): number {
  return distance(a.colour, b.colour) + Math.abs(a.grain - b.grain) / 2;
}

export function usualLook(looks: readonly Look[]): Look {
  return { colour: medianColour(looks.map(({ colour }) => colour)), grain: median(looks.map(({ grain }) => grain)) };
}
