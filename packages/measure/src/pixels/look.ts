import { type Box, type Colour, mean, type Raster } from "@unchart/table";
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
  if (strays.length < colours.length / 4) return { colour: usual, grain: 0 };
  const colour = meanColour(colours);
  return { colour, grain: mean(colours.map((each) => distance(each, colour))) };
}

/** The look of a legend's swatch, inside its outline. */
export function swatchLook(raster: Raster, { left, top, right, bottom }: Box): Look {
  const rim = Math.min(right - left, bottom - top) / 4;
  return lookOf(raster, { left: left + rim, top: top + rim, right: right - rim, bottom: bottom - rim });
}

export function lookDistance(a: Look, b: Look): number {
  return distance(a.colour, b.colour) + Math.abs(a.grain - b.grain) / 2;
}

export function usualLook(looks: readonly Look[]): Look {
  return { colour: medianColour(looks.map(({ colour }) => colour)), grain: mean(looks.map(({ grain }) => grain)) };
}
