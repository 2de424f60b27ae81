import { applyTransform, chain, invert, type Page, type Raster, type Transform } from "@unchart/table";
import { blankRaster, colourAt, paste, rasterOf, sharpOf } from "./raster.ts";

/** Beyond its edges the raster goes on as it ends, so that turning it adds no outline. */
function warp(
  { width: columns, height: rows, rgb }: Raster,
  toPixels: Transform,
  width: number,
  height: number,
): Raster {
  const fromPixels = invert(toPixels);
  const warped = new Uint8Array(width * height * 3);
  for (let row = 0, at = 0; row < height; row++) {
    const [startX, startY] = applyTransform(fromPixels, [0.5, row + 0.5]);
    for (let column = 0; column < width; column++) {
      const x = Math.min(columns - 1, Math.max(0, startX + column * fromPixels[0] - 0.5));
      const y = Math.min(rows - 1, Math.max(0, startY + column * fromPixels[1] - 0.5));
      const across = x - Math.floor(x);
      const down = y - Math.floor(y);
      const [right, below] = [across > 0 ? 3 : 0, down > 0 ? 3 * columns : 0];
      for (let from = 3 * (Math.floor(y) * columns + Math.floor(x)), end = from + 3; from < end; from++) {
        const upper = rgb[from]! + across * (rgb[from + right]! - rgb[from]!);
        const lower = rgb[from + below]! + across * (rgb[from + below + right]! - rgb[from + below]!);
        warped[at++] = upper + down * (lower - upper) + 0.5;
      }
    }
  }
  return { width, height, rgb: warped };
}

async function draw(source: Raster, toPixels: Transform, width: number, height: number): Promise<Raster> {
  const scale = Math.hypot(toPixels[0], toPixels[1]);
  const [columns, rows] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale))) as [
    number,
    number,
  ];
  const isSameSize = columns === source.width && rows === source.height;
  const sized = isSameSize
    ? source
    : await rasterOf(sharpOf(source).resize(columns, rows, { fit: "fill", kernel: "cubic" }));
  if (toPixels[1] !== 0 || toPixels[0] < 0) {
    return warp(sized, chain([source.width / columns, 0, 0, source.height / rows, 0, 0], toPixels), width, height);
  }
  const part = blankRaster(width, height, colourAt(sized, 0, 0));
  paste(part, sized, Math.round(toPixels[4]), Math.round(toPixels[5]));
  return part;
}

/** A page that is only pixels. */
export function pageOfPixels(raster: Raster): Page {
  const { width, height } = raster;
  return {
    width,
    height,
    words: [],
    hiddenWords: [],
    pictures: [{ box: { left: 0, top: 0, right: width, bottom: height }, scale: 1 }],
    paths: () => [],
    draw: (toPixels, columns, rows) => draw(raster, toPixels, columns, rows),
  };
}
