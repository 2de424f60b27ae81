import type { Figure, WholePage } from "@unchart/documents";
import { type Box, heightOf, intersectionOf, transformBox, widthOf } from "@unchart/table";
import sharp from "sharp";
import { UnchartError } from "../failure.ts";

const LEAST_SIDE = 16;

/** The figure inside a box that a person drew, in the page's units. */
export async function cutFrom({ raster, box: page }: WholePage, box: Box = page): Promise<Figure> {
  const scale = raster.width / widthOf(page);
  const pixels = transformBox([scale, 0, 0, scale, 0, 0], intersectionOf(box, page));
  const [left, top] = [Math.floor(pixels.left), Math.floor(pixels.top)];
  const width = Math.min(raster.width - left, Math.round(widthOf(pixels)));
  const height = Math.min(raster.height - top, Math.round(heightOf(pixels)));
  if (Math.min(width, height) < LEAST_SIDE)
    throw new UnchartError("bad-usage", "the box is too small, or off the page");
  const part = sharp(raster.rgb, { raw: { width: raster.width, height: raster.height, channels: 3 } });
  const rgb = await part.extract({ left, top, width, height }).raw().toBuffer();
  const png = sharp(rgb, { raw: { width, height, channels: 3 } }).png();
  return {
    box,
    wholeImage: false,
    raster: { width, height, rgb },
    encode: async () => ({ bytes: await png.toBuffer(), mediaType: "image/png" }),
  };
}
