import { type Box, centreOf, gapBetween, heightOf, unionOf } from "@unchart/table";
import type { Scene } from "./scene.ts";

/** The box round the legend's swatches and names. */
export function legendBoxOf({ legend, covered, textHeight }: Scene): Box | undefined {
  const entries = legend.map(({ swatch }) => {
    const [, y] = centreOf(swatch);
    const inRow = covered.filter(
      (box) => box.top < y && box.bottom > y && box.left >= swatch.left && heightOf(box) < 2.5 * textHeight,
    );
    return inRow
      .sort((a, b) => a.left - b.left)
      .reduce((entry, box) => (gapBetween(entry, box) < 1.8 * textHeight ? unionOf([entry, box]) : entry), swatch);
  });
  return entries.length > 0 ? unionOf(entries) : undefined;
}
