import { applyTransform, grow, invert, type Raster, wholePixels, zoomOf } from "@unchart/table";
import { copyOf, paint } from "../pixels/erase.ts";
import { dilate } from "../pixels/mask.ts";
import type { Scene } from "../scene.ts";
import { maskOf } from "./bands.ts";

const FAINTEST_LOGIT = -2;

/** The picture with all in its plot painted out but the curves and markers that the network sees: no grid, no arrows, no bands. */
export function curvesAlone({ raster, masks, plot, textHeight, background, legend }: Scene): Raster {
  const [curves, markers] = [maskOf(masks, "curve", FAINTEST_LOGIT), maskOf(masks, "marker", FAINTEST_LOGIT)];
  const near = [
    dilate(curves, masks, 1),
    dilate(markers, masks, Math.ceil((0.6 * textHeight) / zoomOf(masks.toPicture))),
  ] as const;
  const toCells = invert(masks.toPicture);
  const cleaned = copyOf(raster);
  const { left, top, right, bottom } = wholePixels(raster, grow(plot, 0.3 * textHeight));
  for (let y = top; y < bottom; y++) {
    const keys = legend.filter(({ box }) => y >= box.top - 2 && y < box.bottom + 2);
    for (let x = left; x < right; x++) {
      const [column, row] = applyTransform(toCells, [x + 0.5, y + 0.5]);
      const cell = Math.floor(row) * masks.width + Math.floor(column);
      if (!near[0][cell] && !near[1][cell] && !keys.some(({ box }) => x >= box.left - 2 && x < box.right + 2))
        paint(cleaned, x, y, background);
    }
  }
  return cleaned;
}
