import { areaOf, type Box, type Colour, heightOf, intersectionOf, type Raster, widthOf } from "@unchart/table";
import sharp, { type Sharp } from "sharp";
import type { EncodedImage } from "./document.ts";

export function sharpOf({ width, height, rgb }: Raster): Sharp {
  return sharp(rgb, { raw: { width, height, channels: 3 } });
}

/** As it would look on white paper. */
export async function rasterOf(image: Sharp): Promise<Raster> {
  const opaque = image.flatten({ background: "white" }).toColourspace("srgb");
  const { data, info } = await opaque.raw({ depth: "uchar" }).toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, rgb: data };
}

export async function encodePng(raster: Raster): Promise<EncodedImage> {
  return { bytes: await sharpOf(raster).png({ compressionLevel: 3 }).toBuffer(), mediaType: "image/png" };
}

/** Outside the raster, the colour of the nearest pixel. */
export function colourAt({ width, height, rgb }: Raster, x: number, y: number): Colour {
  const within = (value: number, limit: number): number => Math.min(limit - 1, Math.max(0, Math.floor(value)));
  const at = 3 * (within(y, height) * width + within(x, width));
  return [rgb[at]!, rgb[at + 1]!, rgb[at + 2]!];
}

/** True for colours that a reader would tell apart. */
export function differ(a: Colour, b: Colour): boolean {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) > 24;
}

export function blankRaster(width: number, height: number, colour: Colour): Raster {
  return { width, height, rgb: Buffer.alloc(width * height * 3, Uint8Array.from(colour)) };
}

/** Copies `part` to whole-pixel offsets in `target`; what falls outside is left out. */
export function paste(target: Raster, part: Raster, left: number, top: number): void {
  const [from, to] = [Math.max(0, -left), Math.min(part.width, target.width - left)];
  for (let y = Math.max(0, -top); y < Math.min(part.height, target.height - top) && from < to; y++) {
    const row = part.rgb.subarray(3 * (y * part.width + from), 3 * (y * part.width + to));
    target.rgb.set(row, 3 * ((top + y) * target.width + left + from));
  }
}

/** The box is in whole pixels. */
export function fillBox(target: Raster, box: Box, colour: Colour): void {
  const inside = intersectionOf(box, { left: 0, top: 0, right: target.width, bottom: target.height });
  if (areaOf(inside) > 0)
    paste(target, blankRaster(widthOf(inside), heightOf(inside), colour), inside.left, inside.top);
}
