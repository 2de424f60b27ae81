import type { Raster } from "@unchart/table";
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
