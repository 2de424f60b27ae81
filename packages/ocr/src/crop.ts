import { type Box, grow, heightOf, listOf, turned, widthOf } from "@unchart/table";
import type { Glyph } from "./glyphs.ts";
import { type Ink, RULE } from "./ink.ts";
import type { Line } from "./lines.ts";

/** One byte a pixel, row by row. */
export interface Grey {
  width: number;
  height: number;
  values: Uint8Array;
}

/** A piece of a picture, from 0 for the ground to 255 for ink, whose first pixel lies at `left`, `top`. */
export interface Patch extends Grey {
  left: number;
  top: number;
}

const RIM = 4;

/** The line's own ink with its soft edges, less the `erased` glyphs, and nothing of its neighbours'. */
export function patchOf(
  { area, width: stride, contrast, strokes }: Ink,
  { box, glyphs, angle }: Line,
  erased: readonly Glyph[] = [],
): Patch {
  const { left, top } = grow(box, RIM);
  const [width, height] = [widthOf(box) + 2 * RIM, heightOf(box) + 2 * RIM];
  const own = new Uint8Array(width * height);
  const reach = Math.min(widthOf(box), heightOf(box)) < 14 ? 2 : 1;
  for (const { xs, ys } of glyphs) {
    for (let i = 0; i < xs.length; i++) {
      const at = (ys[i]! - top) * width + xs[i]! - left;
      for (let dy = -reach; dy <= reach; dy++) for (let dx = -reach; dx <= reach; dx++) own[at + dy * width + dx] ||= 1;
      own[at] = 2;
    }
  }
  const gain = 255 / Math.max(...glyphs.map(({ peak }) => peak));
  const values = new Uint8Array(own.length);
  for (let y = Math.max(top, area.top); y < Math.min(top + height, area.bottom); y++) {
    for (let x = Math.max(left, area.left); x < Math.min(left + width, area.right); x++) {
      const [at, pixel] = [(y - top) * width + x - left, (y - area.top) * stride + x - area.left];
      const isWithin = x >= box.left && x < box.right && y >= box.top && y < box.bottom;
      const isStray = strokes[pixel] !== 0 && (!isWithin || (strokes[pixel] === RULE && own[at] === 0));
      if (own[at] !== 2 && (isStray || (own[at] === 0 && !(isWithin && angle % 90 === 0)))) continue;
      values[at] = Math.min(255, contrast[pixel]! * gain);
    }
  }
  for (const glyph of erased) {
    for (let y = glyph.box.top - 1; y <= glyph.box.bottom; y++) {
      values.fill(0, (y - top) * width + glyph.box.left - 1 - left, (y - top) * width + glyph.box.right + 1 - left);
    }
  }
  return { left, top, width, height, values };
}

const PHASES = 32;
/** Catmull-Rom weights for each fraction of a pixel. They keep small text sharper than straight interpolation does. */
const WEIGHTS = Float32Array.from(
  listOf(PHASES, (phase) => (phase + 0.5) / PHASES).flatMap((t) => [
    ((-0.5 * t + 1) * t - 0.5) * t,
    (1.5 * t - 2.5) * t * t + 1,
    ((-1.5 * t + 2) * t + 0.5) * t,
    (0.5 * t - 0.5) * t * t,
  ]),
);

/** The patch's value between its pixels. Its rim is taken to be blank. */
function sample({ width, height, values }: Patch, x: number, y: number): number {
  if (x < 1 || y < 1 || x >= width - 2 || y >= height - 2) return 0;
  const across = 4 * (((x - (x | 0)) * PHASES) | 0);
  const down = 4 * (((y - (y | 0)) * PHASES) | 0);
  let total = 0;
  for (let row = 0, at = ((y | 0) - 1) * width + (x | 0) - 1; row < 4; row++, at += width) {
    total +=
      WEIGHTS[down + row]! *
      (WEIGHTS[across]! * values[at]! +
        WEIGHTS[across + 1]! * values[at + 1]! +
        WEIGHTS[across + 2]! * values[at + 2]! +
        WEIGHTS[across + 3]! * values[at + 3]!);
  }
  return total;
}

/** Cuts out `window`, given in the frame of text turned by `angle`, as level text that is `height` pixels tall. */
export function cropOf(patch: Patch, window: Box, angle: number, height: number, stretch: number = 1): Grey {
  const step = heightOf(window) / height;
  const grain = height / 6;
  const width = grain * Math.max(2, Math.round((stretch * widthOf(window)) / step / grain));
  // Large text is sampled several times a pixel, or its thin strokes would fall between the samples.
  const fold = Math.ceil(step / 1.5);
  const [cos, sin] = turned([1, 0], angle);
  const totals = new Float32Array(width * height);
  for (let row = 0; row < height * fold; row++) {
    const v = window.top + ((row + 0.5) * step) / fold;
    for (let column = 0; column < width * fold; column++) {
      const u = window.left + ((column + 0.5) * widthOf(window)) / width / fold;
      const value = sample(patch, u * cos + v * sin - patch.left - 0.5, v * cos - u * sin - patch.top - 0.5);
      totals[((row / fold) | 0) * width + ((column / fold) | 0)]! += Math.min(255, Math.max(0, value)) / fold ** 2;
    }
  }
  return { width, height, values: new Uint8Array(totals) };
}
