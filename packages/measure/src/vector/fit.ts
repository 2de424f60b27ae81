import { grow, heightOf, widthOf } from "@unchart/table";
import type { Choice } from "../judge.ts";
import { distance } from "../pixels/colour.ts";
import { inkOf } from "../pixels/ink.ts";
import { emptyMask, fillBox, fillDisc, strokePath } from "../pixels/mask.ts";
import type { Reading } from "../reading.ts";
import type { Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { isFilled, isSmall, isSquare, type Shape } from "./shapes.ts";

/** As a distance from the background's colour. */
const PALE = 130;

/** The share of the ink that is these series, or the rules and shading around them. */
export function fitOf(
  series: readonly Drawn[],
  shapes: readonly Shape[],
  scene: Scene,
): Pick<Choice, "fit"> & Pick<Reading, "drawn"> {
  const { raster, textHeight, plot } = scene;
  const drawn = emptyMask(raster);
  for (const { kind, points, marker } of series) {
    if (kind !== "point") strokePath(drawn, raster, points, 0.7 * textHeight);
    if (marker) for (const point of points) fillDisc(drawn, raster, point, 1.3 * textHeight);
  }
  for (const shape of shapes) {
    const spansPlot = heightOf(shape.box) > 0.97 * heightOf(plot) || widthOf(shape.box) > 0.97 * widthOf(plot);
    const isGround = heightOf(shape.box) > 0.97 * heightOf(plot) && widthOf(shape.box) > 0.97 * widthOf(plot);
    const isShading = isSquare(shape) ? spansPlot && !isGround : !isSmall(shape, scene) && shape.vertices.length > 4;
    // Flattening transparency cuts shading into scraps of any shape, but they stay pale.
    const isPale = shape.fill && isFilled(shape, scene) && distance(shape.fill, scene.background) < PALE;
    if (isPale || (isFilled(shape, scene) && isShading)) fillBox(drawn, raster, grow(shape.box, 1));
    if (!shape.fill && shape.vertices.length <= 3) strokePath(drawn, raster, shape.vertices, 0.4 * textHeight);
  }
  const ink = inkOf(scene);
  let [total, explained] = [0, 0];
  for (let at = 0; at < ink.length; at++) {
    total += ink[at]!;
    explained += ink[at]! & drawn[at]!;
  }
  return { drawn, fit: total === 0 ? 1 : explained / total };
}
