import {
  type Box,
  type Colour,
  grow,
  holds,
  median,
  padded,
  type Raster,
  transformBox,
  turned,
  wholePixels,
} from "@unchart/table";

/** Roughly where a line of text lies. */
export interface Band {
  /** In the frame of the text: from its start to its end, and from the top of its capitals to its baseline. */
  extent: Box;
  /** Degrees by which the text is turned anticlockwise. */
  angle: number;
}

/** The surroundings of one line, taken apart into what is drawn and what it is drawn on. */
export interface Ink {
  /** Where in the picture the planes lie, in whole pixels. */
  area: Box;
  width: number;
  ground: Colour;
  /** How far each pixel stands out from the ground, the way the text does, from 0 to 255. */
  contrast: Uint8Array;
  /** `STROKE` where a pixel is clearly inked, `RULE` on a straight line that runs right through, else 0. */
  strokes: Uint8Array;
}

export const STROKE = 1;
export const RULE = 2;

const FAINTEST = 24;
const SHARE_OF_PEAK = 0.42;

/** Brightness counts in full and hue in part, since JPEG smears hue. Negative when the pixel is the darker. */
function contrastWith(rgb: Uint8Array, pixel: number, ground: Colour): number {
  const red = rgb[3 * pixel]! - ground[0];
  const green = rgb[3 * pixel + 1]! - ground[1];
  const blue = rgb[3 * pixel + 2]! - ground[2];
  const light = (77 * red + 150 * green + 29 * blue) >> 8;
  const size = Math.max(Math.abs(light), (5 * Math.max(Math.abs(red), Math.abs(green), Math.abs(blue))) >> 3);
  return light < 0 ? -size : size;
}

/** The box in the picture round a box in the frame of turned text. */
export function boxOfExtent(extent: Box, angle: number): Box {
  const [cos, sin] = turned([1, 0], -angle);
  return transformBox([cos, sin, -sin, cos, 0, 0], extent);
}

/** The indexes of the picture's pixels that lie in a box in the text's frame. */
function pixelsIn(raster: Raster, extent: Box, angle: number): number[] {
  const { left, top, right, bottom } = wholePixels(raster, boxOfExtent(extent, angle));
  const pixels: number[] = [];
  for (let y = top; y < bottom; y++)
    for (let x = left; x < right; x++)
      if (angle % 90 === 0 || holds(extent, turned([x + 0.5, y + 0.5], angle))) pixels.push(y * raster.width + x);
  return pixels;
}

/** Keeps what is strong for its surroundings, so that faint text counts and a faint line behind dark text does not. */
function strokesOf(contrast: Uint8Array, width: number, faintest: number): Uint8Array {
  const height = contrast.length / width;
  return contrast.map((own, at) => {
    if (own < faintest) return 0;
    const [x, y] = [at % width, Math.floor(at / width)];
    let peak = 0;
    for (let row = Math.max(y - 2, 0); row <= Math.min(y + 2, height - 1) && own < SHARE_OF_PEAK * 255; row++)
      for (let column = Math.max(x - 2, 0); column <= Math.min(x + 2, width - 1); column++)
        peak = Math.max(peak, contrast[row * width + column]!);
    return own < SHARE_OF_PEAK * peak ? 0 : STROKE;
  });
}

/** Marks the rows and columns that are inked from end to end, less the stronger ink that lies on them. */
function markRules({ contrast, strokes, width }: Ink): void {
  const height = contrast.length / width;
  for (const [lines, stride, length, step] of [
    [height, width, width, 1],
    [width, 1, height, width],
  ] as const) {
    for (let start = 0; start < lines * stride; start += stride) {
      let inked = 0;
      while (inked < length && contrast[start + inked * step]! >= FAINTEST / 2) inked++;
      if (inked < length) continue;
      const usual = Math.max(contrast[start]!, contrast[start + (length - 1) * step]!);
      for (let at = start, i = 0; i < length; i++, at += step) if (contrast[at]! <= 1.5 * usual) strokes[at] = RULE;
    }
  }
}

export function inkAround(raster: Raster, { extent, angle }: Band): Ink {
  const { rgb } = raster;
  const size = extent.bottom - extent.top;
  const near = pixelsIn(raster, padded(extent, 0.15 * size, 0.3 * size), angle);
  const sample = near.filter((_, index) => index % Math.ceil(near.length / 400) === 0);
  const middling = [0, 1, 2].map((channel) => median(sample.map((pixel) => rgb[3 * pixel + channel]!))) as Colour;
  let lean = 0;
  for (const pixel of pixelsIn(raster, grow(extent, -0.1 * size), angle)) lean += contrastWith(rgb, pixel, middling);
  const sign = lean > 0 ? 1 : -1;
  // Small, bold print blurs over half its box, so the ground lies further from the ink than the median does.
  const palest =
    sample.sort((a, b) => sign * (contrastWith(rgb, a, middling) - contrastWith(rgb, b, middling)))[
      Math.floor(0.3 * sample.length)
    ] ?? 0;
  const ground: Colour = [rgb[3 * palest]!, rgb[3 * palest + 1]!, rgb[3 * palest + 2]!];
  const area = wholePixels(raster, boxOfExtent(grow(extent, size + 2), angle));
  const width = area.right - area.left;
  const contrast = new Uint8Array(width * (area.bottom - area.top));
  for (let y = area.top, at = 0; y < area.bottom; y++)
    for (let x = area.left; x < area.right; x++)
      contrast[at++] = Math.max(0, sign * contrastWith(rgb, y * raster.width + x, ground));
  const peak = sign * contrastWith(rgb, sample[Math.floor(0.97 * sample.length)] ?? 0, ground);
  const ink = { area, width, ground, contrast, strokes: strokesOf(contrast, width, Math.max(FAINTEST, 0.2 * peak)) };
  markRules(ink);
  return ink;
}
