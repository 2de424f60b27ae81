import { wholePixels } from "@unchart/table";
import { inkOf } from "../pixels/ink.ts";
import type { Reading } from "../read/reading.ts";
import type { Scene } from "../scene.ts";

/** A reading, drawn back onto the picture. */
export interface Choice {
  reading: Reading;
  /** The share of the ink that the reading explains, less what it draws where there is none. */
  fit: number;
  /** A mask of the ink that it does not explain. Absent for a reading that was not made from pixels. */
  stray?: Uint8Array;
}

export type Judgement = Required<Choice> & { strayCount: number };

export function judge(scene: Scene, reading: Reading): Judgement {
  const { width } = scene.raster;
  const { left, top, right, bottom } = wholePixels(scene.raster, scene.plot);
  const { drawn } = reading;
  const ink = inkOf(scene);
  const touches = (mask: Uint8Array, at: number): boolean =>
    Boolean(
      mask[at - 1] ||
        mask[at + 1] ||
        mask[at - width] ||
        mask[at + width] ||
        mask[at - 2] ||
        mask[at + 2] ||
        mask[at - 2 * width] ||
        mask[at + 2 * width],
    );
  const stray = new Uint8Array(ink.length);
  let [total, strayCount, invented] = [0, 0, 0];
  for (let y = top; y < bottom; y++) {
    for (let at = y * width + left, end = y * width + right; at < end; at++) {
      total += ink[at]!;
      if (ink[at] === drawn[at] || touches(ink[at] ? drawn : ink, at)) continue;
      stray[at] = ink[at]!;
      if (ink[at]) strayCount++;
      else invented++;
    }
  }
  return { reading, fit: (total - strayCount) / (total + invented / 2 || 1), stray, strayCount };
}
