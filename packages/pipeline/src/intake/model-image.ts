import type { Raster } from "@unchart/table";
import sharp from "sharp";
import type { Image, SizedImage } from "./protocol.ts";

// In base64 this stays under the strictest provider's 4 MB a request; more pixels only cost tokens.
const MOST_BYTES = 2_500_000;
const LONGEST_SIDE = 2048;

export async function fitForModel({ width, height, rgb }: Raster): Promise<SizedImage> {
  const fitted = sharp(rgb, { raw: { width, height, channels: 3 } }).resize(LONGEST_SIDE, LONGEST_SIDE, {
    fit: "inside",
    withoutEnlargement: true,
  });
  const { data, info } = await fitted.clone().png().toBuffer({ resolveWithObject: true });
  const size = { width: info.width, height: info.height };
  if (data.length <= MOST_BYTES) return { bytes: data, mediaType: "image/png", ...size };
  return { bytes: await fitted.jpeg({ quality: 85 }).toBuffer(), mediaType: "image/jpeg", ...size };
}

/** A smaller copy for the model, if the figure needs one. */
export async function shrinkForModel(raster: Raster, { bytes }: Image): Promise<Image | undefined> {
  const fits = bytes.length <= MOST_BYTES && Math.max(raster.width, raster.height) <= LONGEST_SIDE;
  return fits ? undefined : fitForModel(raster);
}
