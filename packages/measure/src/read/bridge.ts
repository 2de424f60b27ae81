import { type Position, wholePixels } from "@unchart/table";
import { colourAt, distance } from "../pixels/colour.ts";
import { copyOf, paint } from "../pixels/erase.ts";
import type { Scene } from "../scene.ts";
import { isUpright, orient, spanOf } from "../spans.ts";

const SAME_FILL = 20;

/** The scene with bars carried on across each break in its axes. */
export function bridged(scene: Scene): Scene {
  const breaks = Object.values(scene.axes).flatMap(({ side, breaks: own = [] }) => own.map((span) => ({ side, span })));
  if (breaks.length === 0 || !scene.look.endsWith("bars")) return scene;
  const raster = copyOf(scene.raster);
  for (const { side, span } of breaks) {
    const place = (across: number, along: number): Position => orient([across, along], !isUpright(side));
    const [start, end] = [Math.floor(span[0]) - 3, Math.ceil(span[1]) + 3];
    const [first, last] = spanOf(wholePixels(raster, scene.plot), !isUpright(side));
    for (let across = first; across < last; across++) {
      const colour = colourAt(raster, ...place(across, start));
      if (distance(colour, colourAt(raster, ...place(across, end))) > SAME_FILL) continue;
      for (let along = start; along < end; along++) paint(raster, ...place(across, along), colour);
    }
  }
  return { ...scene, raster };
}
