import { readFile, stat } from "node:fs/promises";
import sharp from "sharp";
import { LIMITS, refusePast } from "./limits.ts";

/** In pixels. An SVG's own size may be an icon's or a poster's, whatever its text needs. */
const LONG_SIDE = { least: 1600, most: 3000 };
const USUAL_DENSITY = 72;

/** What sharp needs to draw an SVG at a readable size. Given bytes and no path, it can refer to no other file. */
export async function loadSvg(path: string): Promise<{ input: Buffer; density: number }> {
  refusePast(LIMITS.svgBytes, (await stat(path)).size, "The SVG", "bytes");
  const input = await readFile(path);
  const longSideAt = async (density: number): Promise<number> => {
    const { width, height } = await sharp(input, { density, limitInputPixels: false }).metadata();
    return Math.max(width, height);
  };
  const side = await longSideAt(USUAL_DENSITY);
  const scale = Math.min(LONG_SIDE.most, Math.max(LONG_SIDE.least, side)) / side;
  // A size in points or inches grows with the square of the density, and one in pixels in step with it.
  const power = Math.max(1, Math.round(Math.log2((await longSideAt(2 * USUAL_DENSITY)) / side)));
  return { input, density: Math.min(100_000, Math.max(1, USUAL_DENSITY * scale ** (1 / power))) };
}
