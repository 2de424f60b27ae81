// The ink that a vector chart's shapes account for.
import { grow, heightOf, wholePixels, widthOf } from "@unchart/table";
import { distanceAt } from "../pixels/colour.ts";
import { inkOf } from "../pixels/ink.ts";
import { emptyMask, fillBox, strokePath } from "../pixels/mask.ts";
import type { Scene } from "../scene.ts";
import { crossingsAt } from "./outline.ts";
import { isRectangle, pointsOf, type Shape } from "./shapes.ts";

/** A ground accounts only for the pixels that still show its colour. */
function addGround(drawn: Uint8Array, { raster }: Scene, { box, fill }: Shape): void {
  const { left, top, right, bottom } = wholePixels(raster, box);
  for (let y = top; y < bottom; y++)
    for (let at = y * raster.width + left, end = y * raster.width + right; at < end; at++)
      if (!drawn[at] && distanceAt(raster, at, fill!) < 25) drawn[at] = 1;
}

export function inkOfShapes(scene: Scene, shapes: readonly Shape[], grounds: readonly Shape[]): Uint8Array {
  const { raster } = scene;
  const drawn = emptyMask(raster);
  for (const shape of shapes) {
    const { box, fill, stroke, closed } = shape;
    const outline = pointsOf(shape);
    if ((fill && isRectangle(shape)) || Math.max(widthOf(box), heightOf(box)) < 2.2 * scene.textHeight)
      fillBox(drawn, raster, grow(box, 1 + (stroke?.width ?? 0) / 2));
    else if (fill && shape.vertices.length > 2)
      for (let x = Math.floor(box.left); x < box.right; x++) {
        const ys = crossingsAt(outline, x + 0.5);
        fillBox(drawn, raster, { left: x, right: x + 1, top: (ys[0] ?? 0) - 1, bottom: (ys.at(-1) ?? -2) + 1 });
      }
    else strokePath(drawn, raster, closed ? [...outline, outline[0]!] : outline, (stroke?.width ?? 1) + 1.5);
  }
  for (const ground of grounds) addGround(drawn, scene, ground);
  const ink = inkOf(scene);
  return drawn.map((flag, at) => flag & ink[at]!);
}
