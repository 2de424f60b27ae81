import type { Box, Colour } from "@unchart/table";
import { wholePixels } from "@unchart/table";
import { colourAt, distance } from "../../pixels/colour.ts";
import type { Size } from "../../pixels/mask.ts";
import type { Scene } from "../../scene.ts";

/** The strokes and markers of a plot, lifted off whatever lies behind them. Arrays have an entry per pixel. */
export interface Sheet extends Size {
  area: Box;
  textHeight: number;
  /** True when compression or a scanner has left speckle around the ink and smeared its colour. */
  noisy: boolean;
  /** Three numbers a pixel: its colour less the backdrop's. */
  tint: Int16Array;
  /** The size of the tint. */
  strength: Uint16Array;
  /** 1 in the body of a stroke, without its soft edge. */
  ink: Uint8Array;
  /** 1 where a stroke could pass unseen: under text, an axis or an error bar. */
  veil: Uint8Array;
  /** 1 on what is plainly no data: rules, frames, and shading that spans the plot. */
  furniture: Uint8Array;
  /** The pixels that have a tint. */
  pixels: number[];
}

/** A sheet of one small box on a plain ground, such as a legend's swatch, tinted as it would be in the plot. */
export function liftBox({ raster, background }: Scene, like: Sheet, box: Box, ground: Colour): Sheet {
  const { left, top, right, bottom } = wholePixels(raster, box);
  const size = { width: right - left, height: bottom - top };
  const sheet = blankSheet(
    size,
    { left: 0, top: 0, right: size.width, bottom: size.height },
    like.textHeight,
    like.noisy,
  );
  for (let y = top, at = 0; y < bottom; y++) {
    for (let x = left; x < right; x++, at++) addTint(sheet, at, colourAt(raster, x, y), ground);
  }
  markInk(sheet);
  const cover = sheet.pixels.map((at) => sheet.strength[at]! / strongestAround(sheet, at));
  sheet.pixels.forEach((at, index) => {
    const tint = sheet.tint.subarray(3 * at, 3 * at + 3);
    tint.set(ground.map((value, channel) => tint[channel]! + cover[index]! * (value - background[channel]!)));
    sheet.strength[at] = Math.hypot(...tint);
  });
  return sheet;
}

export function pixelAt({ width }: Size, x: number, y: number): number {
  return Math.floor(y) * width + Math.floor(x);
}

export function strongestAround({ strength, width }: Sheet, at: number): number {
  const beside = Math.max(strength[at - 1] ?? 0, strength[at + 1] ?? 0);
  return Math.max(strength[at]!, beside, strength[at - width] ?? 0, strength[at + width] ?? 0);
}

/** Takes a pixel out of the ink, leaving a veil in its place. */
export function veilPixel(sheet: Sheet, at: number): void {
  sheet.ink[at] = 0;
  sheet.strength[at] = 0;
  sheet.veil[at] = 1;
}

export function blankSheet({ width, height }: Size, area: Box, textHeight: number, noisy: boolean): Sheet {
  const count = width * height;
  const [ink, veil] = [new Uint8Array(count), new Uint8Array(count)];
  const [tint, strength] = [new Int16Array(3 * count), new Uint16Array(count)];
  return {
    width,
    height,
    area,
    textHeight,
    noisy,
    tint,
    strength,
    ink,
    veil,
    furniture: new Uint8Array(count),
    pixels: [],
  };
}

export function floorOf({ noisy }: Sheet): number {
  return noisy ? 22 : 12;
}

export function addTint(sheet: Sheet, at: number, colour: Colour, ground: Colour): void {
  const strength = distance(colour, ground);
  if (strength < floorOf(sheet)) return;
  for (let channel = 0; channel < 3; channel++) sheet.tint[3 * at + channel] = colour[channel]! - ground[channel]!;
  sheet.strength[at] = strength;
  sheet.pixels.push(at);
}

export function markInk(sheet: Sheet): void {
  const { strength, width, noisy } = sheet;
  const least = 2 * floorOf(sheet);
  const near = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  // Compression rings for a few pixels around a strong edge.
  const far = noisy ? near.flatMap((step) => [2 * step, 3 * step]) : [];
  for (const at of sheet.pixels) {
    const own = strength[at]!;
    if (own < least || near.some((step) => 0.35 * strength[at + step]! > own)) continue;
    if (!far.some((step) => 0.22 * strength[at + step]! > own)) sheet.ink[at] = 1;
  }
}
