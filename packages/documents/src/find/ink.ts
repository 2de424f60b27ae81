import type { Box, Raster } from "@unchart/table";
import type { Direction } from "./spans.ts";

/** One byte a pixel, row by row. */
export interface Plane {
  width: number;
  height: number;
  values: Uint8Array;
}

/** The faintest step in tone that counts on a clean page: enough for white grid lines on pale grey. */
const FAINTEST = 10;
/** Neighbours that differ by more are a pattern, and no noise. */
const MOST_NOISE = 8;
const PALE = 200;
const BLOCK = 8;

function middleValue(counts: Uint32Array): number {
  let left = counts.reduce((total, count) => total + count, 0) / 2;
  return counts.findIndex((count) => {
    left -= count;
    return left <= 0;
  });
}

/** The median of `read` over a thin sample of the pixels. */
function typical(length: number, read: (index: number) => number): number {
  const counts = new Uint32Array(256);
  for (let index = 0; index < length; index += 61) counts[read(index)]!++;
  return middleValue(counts);
}

/** Lightness in which strong colours such as yellow are dark, turned over where the page itself is dark. */
export function tonesOf({ width, height, rgb }: Raster): Plane {
  const values = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < values.length; pixel++, at += 3) {
    values[pixel] = (rgb[at]! + rgb[at + 1]! + rgb[at + 2]! + Math.min(rgb[at]!, rgb[at + 1]!, rgb[at + 2]!)) >> 2;
  }
  const isDark = typical(values.length, (index) => values[index]!) < 90;
  return { width, height, values: isDark ? values.map((tone) => 255 - tone) : values };
}

export function paperToneOf({ values }: Plane): number {
  return typical(values.length, (index) => values[index]!);
}

function darkestByBlock({ width, height, values }: Plane, columns: number): Uint8Array {
  const darkest = new Uint8Array(columns * Math.ceil(height / BLOCK)).fill(255);
  for (let y = 0; y < height; y += 2) {
    const row = Math.floor(y / BLOCK) * columns;
    for (let x = 0; x < width; x++) {
      const block = row + ((x / BLOCK) | 0);
      if (values[y * width + x]! < darkest[block]!) darkest[block] = values[y * width + x]!;
    }
  }
  return darkest;
}

/**
 * 1 where a pixel is darker than one close by: all of a stroke, and the rim of a fill.
 * Tinted panels and uneven paper so drop out, and the text on them stays.
 */
export function inkOf(tones: Plane): Plane {
  const { width, height, values } = tones;
  const noise = typical(values.length - 2, (index) => Math.abs(values[index]! - values[index + 2]!));
  const faintest = FAINTEST + 5 * Math.min(noise, MOST_NOISE);
  // Blur and JPEG's ripples grow with the contrast nearby, and would glue labels to their axis.
  const ripple = noise > 0 ? 0.26 : 0.18;
  const columns = Math.ceil(width / BLOCK);
  const darkest = darkestByBlock(tones, columns);
  const ink = new Uint8Array(values.length);
  for (let y = 2; y < height - 2; y++) {
    const row = Math.floor(y / BLOCK) * columns;
    for (let x = 2, at = y * width + 2; x < width - 2; x++, at++) {
      const tone = values[at]!;
      const left = values[at - 2]!;
      const above = values[at - 2 * width]!;
      if (tone === 255 && left === 255 && above === 255) continue;
      const right = values[at + 2]!;
      const below = values[at + 2 * width]!;
      const lightest = Math.max(left, right, above, below);
      const dark = darkest[row + ((x / BLOCK) | 0)]!;
      // Without its white grid lines, a grey panel would fall apart into cells.
      const isWhiteLine = dark > PALE && tone - Math.min(Math.max(left, right), Math.max(above, below)) >= faintest;
      if (isWhiteLine || lightest - tone >= Math.max(faintest, ripple * (lightest - dark))) ink[at] = 1;
    }
  }
  return { width, height, values: ink };
}

/** The sum of the values in each row of the box, going down, or in each column, going across. */
export function profileOf({ width, height, values }: Plane, box: Box, direction: Direction): number[] {
  const [left, top, right, bottom] = [box.left, box.top, box.right, box.bottom].map(Math.round) as number[];
  const sums = new Array<number>(Math.max(0, direction === "down" ? bottom! - top! : right! - left!)).fill(0);
  for (let y = Math.max(0, top!); y < Math.min(height, bottom!); y++) {
    for (let x = Math.max(0, left!); x < Math.min(width, right!); x++) {
      if (values[y * width + x]) sums[direction === "down" ? y - top! : x - left!]! += values[y * width + x]!;
    }
  }
  return sums;
}
