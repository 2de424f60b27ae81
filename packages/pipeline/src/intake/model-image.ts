import type { Raster } from "@unchart/table";
import sharp from "sharp";
import type { Image } from "./protocol.ts";

// In base64 this stays under the strictest provider's 4 MB a request; more pixels only cost tokens.
const MOST_BYTES = 2_500_000;
const LONGEST_SIDE = 2048;

/** A smaller copy for the model, if the figure needs one. */
export async function shrinkForModel({ width, height, rgb }: Raster, { bytes }: Image): Promise<Image | undefined> {
  if (bytes.length <= MOST_BYTES && Math.max(width, height) <= LONGEST_SIDE) return undefined;
  const fitted = sharp(rgb, { raw: { width, height, channels: 3 } }).resize(LONGEST_SIDE, LONGEST_SIDE, {
    fit: "inside",
    withoutEnlargement: true,
  });
  const png = await fitted.clone().png().toBuffer();
  if (png.length <= MOST_BYTES) return { bytes: png, mediaType: "image/png" };
  return { bytes: await fitted.jpeg({ quality: 85 }).toBuffer(), mediaType: "image/jpeg" };
}
