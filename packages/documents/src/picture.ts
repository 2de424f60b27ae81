import { readFile } from "node:fs/promises";
import type { Raster } from "@unchart/table";
import sharp, { type Metadata, type Sharp } from "sharp";
import type { Document, EncodedImage, OpenPage } from "./document.ts";
import { asCorrupt } from "./errors.ts";
import { LIMITS, refusePast } from "./limits.ts";
import { encodePng, rasterOf } from "./raster.ts";
import { pageOfPixels } from "./scan.ts";
import { loadSvg } from "./svg.ts";
import { wholePicture } from "./whole-page.ts";

// The cache keeps files open and knows them by name, so it would serve an old picture for a reused name.
sharp.cache(false);

/** True when every viewer shows the file's pixels just as they are decoded here. */
async function isPlain(image: Sharp, metadata: Metadata): Promise<boolean> {
  const { format, orientation = 1, hasAlpha, depth, space, icc } = metadata;
  const isUsual = (format === "png" || format === "jpeg") && (space === "srgb" || space === "b-w");
  if (!isUsual || orientation !== 1 || depth !== "uchar" || (icc && !icc.includes("sRGB"))) return false;
  return !hasAlpha || (await image.extractChannel("alpha").raw().toBuffer()).every((alpha) => alpha === 255);
}

export async function openPicture(path: string, format: string): Promise<Document> {
  const corrupt = (error: unknown): never => {
    throw asCorrupt(`The ${format}`, error);
  };
  const { input, density } =
    format === "SVG" ? await loadSvg(path).catch(corrupt) : { input: path, density: undefined };
  const load = (page: number): Sharp =>
    sharp(input, { page: page - 1, autoOrient: true, failOn: "error", limitInputPixels: false, density });
  const first = await load(1).metadata().catch(corrupt);
  const pages = format === "TIFF" ? (first.pages ?? 1) : 1;
  refusePast(LIMITS.pages, pages, `The ${format}`, "pages");

  async function decode(page: number): Promise<{ metadata: Metadata; raster: Raster }> {
    const metadata = page === 1 ? first : await load(page).metadata();
    refusePast(LIMITS.pixels, metadata.width * metadata.height, `The ${format}`, "pixels");
    return { metadata, raster: await rasterOf(load(page)) };
  }

  async function withPage<T>(page: number, use: (open: OpenPage) => Promise<T>): Promise<T> {
    const { metadata, raster } = await decode(page).catch(corrupt);
    const encode = async (): Promise<EncodedImage> =>
      (await isPlain(load(page), metadata))
        ? { bytes: await readFile(path), mediaType: format === "PNG" ? "image/png" : "image/jpeg" }
        : encodePng(raster);
    return use({
      page: () => pageOfPixels(raster),
      mayHoldChart: () => true,
      checkPictures: () => {},
      ...(pages === 1 && { encode }),
    });
  }

  return {
    format,
    pages,
    withPage,
    wholePage: (page) => decode(page).then(({ raster }) => wholePicture(raster), corrupt),
    close: () => {},
  };
}
