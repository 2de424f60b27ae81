import { type Colour, listOf } from "@unchart/table";
import type { Sheet } from "./sheet.ts";

/**
 * One hue of ink. A soft edge, a thin stroke and a paler shade all have the hue of the full colour, as they lie on
 * the way from the backdrop to it; so a pen is a direction in colour space, and grey and black share one.
 */
export interface Pen {
  hue: Colour;
  /** For each pixel, from 0 to 255: how likely it is that this pen drew it. */
  share: Uint8Array;
}

export interface Palette {
  pens: Pen[];
  /** For each tinted pixel, the index of its likeliest pen. */
  likeliest: Uint8Array;
}

const MOST_PENS = 12;
const MOST_SAMPLES = 700;

/** The angle, in radians, by which the hues of one pen's pixels scatter. */
export function hueSpread({ noisy }: Sheet): number {
  return noisy ? 0.11 : 0.05;
}

export function angleBetween(a: Colour, b: Colour): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** Compression smears colour further than brightness, so a noisy pixel's hue is taken with its neighbours'. */
export function hueAt({ tint, width, noisy, strength }: Sheet, at: number): Colour {
  const reach = noisy ? 1 : 0;
  let [red, green, blue] = [0, 0, 0];
  for (let row = at - reach * width; row <= at + reach * width; row += width) {
    for (let pixel = row - reach; pixel <= row + reach; pixel++) {
      if (!strength[pixel]) continue;
      red += tint[3 * pixel]!;
      green += tint[3 * pixel + 1]!;
      blue += tint[3 * pixel + 2]!;
    }
  }
  return unit([red, green, blue]);
}

export function unit([red, green, blue]: Colour): Colour {
  const length = Math.sqrt(red * red + green * green + blue * blue) || 1;
  return [red / length, green / length, blue / length];
}

export function findPalette(sheet: Sheet): Palette {
  const pens = commonHues(sheet).map((hue) => ({ hue, share: new Uint8Array(sheet.ink.length) }));
  const likeliest = new Uint8Array(sheet.ink.length);
  const spread = hueSpread(sheet);
  const angles = new Float64Array(pens.length);
  for (const at of sheet.pixels) {
    if (!sheet.strength[at]) continue;
    const hue = hueAt(sheet, at);
    let best = 0;
    for (let index = 0; index < pens.length; index++) {
      angles[index] = angleBetween(pens[index]!.hue, hue);
      if (angles[index]! < angles[best]!) best = index;
    }
    likeliest[at] = best;
    for (let index = 0; index < pens.length; index++) {
      const excess = (angles[index]! - angles[best]!) / spread;
      if (excess < 2) pens[index]!.share[at] = 255 * Math.exp(-2 * excess * excess);
    }
  }
  return { pens, likeliest };
}

/** The peaks of the hues found along the middle of strokes, the commonest first. */
function commonHues(sheet: Sheet): Colour[] {
  const { ink, strength, width } = sheet;
  const isCrest = (at: number, stride: number): boolean =>
    strength[at]! >= strength[at - stride]! && strength[at]! > strength[at + stride]!;
  const crests = sheet.pixels.filter((at) => ink[at] && (isCrest(at, width) || isCrest(at, 1)));
  const every = Math.max(1, crests.length / MOST_SAMPLES);
  let left = listOf(crests.length / every, (index) => hueAt(sheet, crests[Math.floor(index * every)]!));
  const spread = hueSpread(sheet);
  const fewest = Math.max(2, 0.012 * left.length);
  const around = (centre: Colour, reach: number): Colour[] => left.filter((hue) => angleBetween(hue, centre) < reach);
  const hues: Colour[] = [];
  while (hues.length < MOST_PENS && left.length >= fewest) {
    const seeds = left.filter((_, index) => index % Math.ceil(left.length / 50) === 0);
    const crowd = seeds.map((seed) => around(seed, 0.6 * spread)).reduce((a, b) => (b.length > a.length ? b : a));
    if (crowd.length < fewest) break;
    const hue = meanHue(around(meanHue(crowd), 0.6 * spread));
    hues.push(hue);
    left = left.filter((other) => angleBetween(other, hue) >= 1.2 * spread);
  }
  return hues;
}

export function meanHue(hues: Colour[]): Colour {
  return unit(hues.reduce((a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]], [0, 0, 0]));
}
