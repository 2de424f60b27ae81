import { centreOf, heightOf } from "@unchart/table";
import type { Glyph } from "../glyphs.ts";
import { isBoxy } from "../shapes.ts";
import type { Band, LegendSight } from "./index.ts";

/** Whether the legend finder sees a glyph as part of a word. It may take a small swatch for one, so no box counts. */
export function seemsLetter({ swatches, texts }: LegendSight, glyph: Glyph): boolean {
  const { box, touchesRule } = glyph;
  const isOn = ({ left, right, middle, height }: Band): boolean =>
    Math.abs(centreOf(box)[1] - middle) < 0.45 * height &&
    box.left > left - 0.4 * height &&
    box.right < right + 0.4 * height;
  const isWord = (band: Band): boolean => band.right - band.left > 2 * band.height && heightOf(box) < 1.7 * band.height;
  return !touchesRule && texts.some((text) => isOn(text) && isWord(text)) && !swatches.some(isOn) && !isBoxy(glyph);
}
