import { inkOf } from "./pixels/ink.ts";
import { dilate } from "./pixels/mask.ts";
import { FILL_READERS, STROKE_READERS } from "./readers.ts";
import type { Reader, Reading } from "./reading.ts";
import type { Scene } from "./scene.ts";

export interface Choice {
  reading: Reading;
  /** The share of the ink that the reading explains, less what it draws where there is none. */
  fit: number;
}

/** The reading that explains the most ink. */
export function chooseReading(scene: Scene): Choice | undefined {
  const ink = inkOf(scene);
  const nearInk = dilate(ink, scene.raster, 1);
  const propose = (readers: Reader[]): Choice[] =>
    readers
      .flatMap((read) => read(scene))
      .filter(({ tracks }) => tracks.some(({ marks }) => marks.length > 0))
      .map((reading) => ({ reading, fit: fitOf(scene, reading, nearInk) }));
  return [...propose(FILL_READERS), ...propose(STROKE_READERS)].sort((a, b) => b.fit - a.fit)[0];
}

function fitOf(scene: Scene, { drawn }: Reading, nearInk: Uint8Array): number {
  const ink = inkOf(scene);
  const nearDrawn = dilate(drawn, scene.raster, 1);
  let [total, explained, invented] = [0, 0, 0];
  for (let at = 0; at < ink.length; at++) {
    total += ink[at]!;
    explained += ink[at]! & nearDrawn[at]!;
    invented += drawn[at]! & (nearInk[at]! ^ 1);
  }
  return explained / (total + invented / 2 || 1);
}
