import type { Box, Colour, Raster } from "@unchart/table";

/** The colour of the pixel that holds this place, or of the nearest one inside the picture. */
export function colourAt({ width, height, rgb }: Raster, x: number, y: number): Colour {
  const column = Math.min(width - 1, Math.max(0, Math.floor(x)));
  const row = Math.min(height - 1, Math.max(0, Math.floor(y)));
  const at = 3 * (row * width + column);
  return [rgb[at]!, rgb[at + 1]!, rgb[at + 2]!];
}

function length(red: number, green: number, blue: number): number {
  return Math.sqrt(red * red + green * green + blue * blue);
}

/** From 0 to 442. JPEG noise stays under about 20, and a reader tells colours apart from about 30. */
export function distance(a: Colour, b: Colour): number {
  return length(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/** `distance` for pixel number `index`, with no allocation. */
export function distanceAt({ rgb }: Raster, index: number, colour: Colour): number {
  const at = 3 * index;
  return length(rgb[at]! - colour[0], rgb[at + 1]! - colour[1], rgb[at + 2]! - colour[2]);
}

/** `ink` laid over `ground` with this opacity. */
export function blend(ground: Colour, ink: Colour, opacity: number): Colour {
  return [
    ground[0] + (ink[0] - ground[0]) * opacity,
    ground[1] + (ink[1] - ground[1]) * opacity,
    ground[2] + (ink[2] - ground[2]) * opacity,
  ];
}

/** How much of an anti-aliased pixel `ink` covers, from 0 to 1: the inverse of `blend`. */
export function coverage(pixel: Colour, ground: Colour, ink: Colour): number {
  const [red, green, blue] = [ink[0] - ground[0], ink[1] - ground[1], ink[2] - ground[2]];
  const along = (pixel[0] - ground[0]) * red + (pixel[1] - ground[1]) * green + (pixel[2] - ground[2]) * blue;
  return Math.min(1, Math.max(0, along / (red * red + green * green + blue * blue || 1)));
}

/** How far a pixel is from every blend of two colours. */
export function distanceFromBlend(pixel: Colour, ground: Colour, ink: Colour): number {
  return distance(pixel, blend(ground, ink, coverage(pixel, ground, ink)));
}

/** 0 for a grey, up to 255 for a pure hue. */
export function chroma([red, green, blue]: Colour): number {
  return Math.max(red, green, blue) - Math.min(red, green, blue);
}

const MOST_SORTED = 63;
const sorted = new Float64Array(MOST_SORTED);

/** Of many colours, an even sample stands in for all. This is called for every row of every bar, so it sorts in place. */
export function medianColour(colours: readonly Colour[]): Colour {
  const count = Math.min(MOST_SORTED, colours.length);
  const middle: Colour = [Number.NaN, Number.NaN, Number.NaN];
  for (let channel = 0; channel < 3 && count > 0; channel++) {
    for (let taken = 0; taken < count; taken++) {
      const value = colours[Math.floor(((taken + 0.5) * colours.length) / count)]![channel]!;
      let place = taken;
      for (; place > 0 && sorted[place - 1]! > value; place--) sorted[place] = sorted[place - 1]!;
      sorted[place] = value;
    }
    middle[channel] = (sorted[(count - 1) >> 1]! + sorted[count >> 1]!) / 2;
  }
  return middle;
}

const MOST_SAMPLES_A_SIDE = 17;

/** The pixels of a box, thinned out evenly when it is large. Never empty. */
export function coloursIn(raster: Raster, { left, top, right, bottom }: Box): Colour[] {
  const across = Math.min(MOST_SAMPLES_A_SIDE, Math.max(1, Math.round(right - left)));
  const down = Math.min(MOST_SAMPLES_A_SIDE, Math.max(1, Math.round(bottom - top)));
  const colours: Colour[] = [];
  for (let row = 0.5; row < down; row++) {
    for (let column = 0.5; column < across; column++)
      colours.push(colourAt(raster, left + (column * (right - left)) / across, top + (row * (bottom - top)) / down));
  }
  return colours;
}

export function meanColour(colours: readonly Colour[]): Colour {
  return colours.reduce((average, colour, index) => blend(average, colour, 1 / (index + 1)), [0, 0, 0]);
}
