import type { Scale } from "@unchart/table";
import type { Axis, Scene } from "./scene.ts";

export type ScaledAxis = Axis & { scale: Scale };

/** The axes that values can be read against, the left or bottom one first. */
export function valueAxesOf({ axes }: Scene, horizontal: boolean): ScaledAxis[] {
  const sides = horizontal ? [axes.bottom, axes.top] : [axes.left, axes.right];
  return sides.filter((axis): axis is ScaledAxis => axis?.scale !== undefined);
}

/** The axis that names the rows. */
export function xAxisOf({ axes }: Scene, horizontal: boolean): Axis | undefined {
  const sides = horizontal ? [axes.left, axes.right] : [axes.bottom, axes.top];
  return sides.find((axis) => axis?.ticks.length) ?? sides[0];
}
