import sharp from "sharp";
import type { Style } from "../chart.ts";

export function rasterise(svg: string, { pixelRatio, paper }: Style): Promise<Buffer> {
  return sharp(Buffer.from(svg), { density: 72 * pixelRatio })
    .flatten({ background: paper })
    .png()
    .toBuffer();
}
