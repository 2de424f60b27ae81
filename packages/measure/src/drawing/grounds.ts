// What lies behind a chart's lines and markers: recessions, confidence bands, the gap between two curves.
import { groupBy, heightOf, widthOf } from "@unchart/table";
import type { Scene } from "../scene.ts";
import { isWhite, type Shape, thicknessOf } from "./shapes.ts";

/** No channel of a tint is darker than this. */
const PALE = 150;

/**
 * The pale fills of a chart of lines or points. Flattening their transparency cuts them into scraps of any shape,
 * so one broad piece speaks for all of its colour.
 */
export function groundsAmong({ look, textHeight, legend }: Scene, shapes: readonly Shape[]): Shape[] {
  if (!["lines", "scatter", "survival"].includes(look) || legend.some(({ shape }) => shape === "patch")) return [];
  const pale = shapes.filter(({ fill }) => fill && Math.min(...fill) > PALE);
  return groupBy(pale, ({ fill }) => `${fill}`).flatMap((alike) => {
    const isBroad = (shape: Shape): boolean =>
      Math.max(widthOf(shape.box), heightOf(shape.box)) > 2.2 * textHeight &&
      !shape.curve &&
      thicknessOf(shape) > 0.45 * textHeight;
    // White also fills open markers.
    if (isWhite(alike[0]!.fill)) return alike.filter(isBroad);
    return alike.some(isBroad) ? alike.filter((shape) => !shape.stroke || isBroad(shape)) : [];
  });
}
