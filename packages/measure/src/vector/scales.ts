import { centreOf, heightOf, parseNumber, valueAt, widthOf } from "@unchart/table";
import { valuePerPixel } from "../cells.ts";
import { parseDate } from "../layout/dates.ts";
import { type Anchor, fitScale } from "../layout/fit.ts";
import { orient } from "../marks/canvas.ts";
import type { Axis, Scene, Side, Tick } from "../scene.ts";
import { isRectangle, SAME, type Shape, sidesOf } from "./shapes.ts";

/** In pixels: how far a tick may miss the scale. Some writers round to a grid of 600 dpi. */
const SLACKS = [0.1, 0.6];
/** What coordinates of seven digits, or of two decimals, can promise. */
export const LEAST_ERROR = 0.05;

/** Where along an axis the tick marks and grid lines that start from it lie. */
function rulesFrom(side: Side, shapes: readonly Shape[], { plot, textHeight }: Scene): number[] {
  const isLevelAxis = side === "top" || side === "bottom";
  return shapes.flatMap((shape) => {
    const { box } = shape;
    const isHairline = isRectangle(shape) && Math.min(widthOf(box), heightOf(box)) < 2;
    if (shape.curved || (!shape.stroke && !isHairline)) return [];
    const [x, y] = centreOf(box);
    const sides: (typeof shape.vertices)[] = isHairline
      ? [
          widthOf(box) > heightOf(box)
            ? [
                [box.left, y],
                [box.right, y],
              ]
            : [
                [x, box.top],
                [x, box.bottom],
              ],
        ]
      : sidesOf(shape);
    return sides.flatMap((ends) => {
      const [[fromAcross, from], [toAcross, to]] = [orient(ends[0]!, isLevelAxis), orient(ends[1]!, isLevelAxis)];
      const reach = Math.max(Math.min(fromAcross, toAcross) - plot[side], plot[side] - Math.max(fromAcross, toAcross));
      return Math.abs(from - to) < SAME && Math.abs(fromAcross - toAcross) > 1 && reach < textHeight ? [from] : [];
    });
  });
}

/** The number that the label prints, with the multiplier that the axis's scale has for it. */
function printedValue({ label, pixel }: Tick, { scale, dateUnit }: Axis): number | undefined {
  const rough = valueAt(scale!, pixel);
  const printed = (dateUnit && parseDate(label)?.value) || parseNumber(label);
  if (printed === undefined) return undefined;
  const value = printed && printed * 10 ** Math.round(Math.log10(Math.abs(rough / printed)));
  return Math.abs(value - rough) < 3 * valuePerPixel(scale!, pixel) ? value : undefined;
}

function refit(axis: Axis, rules: readonly number[], textHeight: number): Axis {
  const reach = Math.max(1.5, Math.min(2 * axis.error, 0.3 * textHeight));
  const anchors = axis.ticks.flatMap((tick): Anchor[] => {
    const value = printedValue(tick, axis);
    const near = rules.filter((rule) => Math.abs(rule - tick.pixel) <= reach);
    // A bar's edge may lie just beside a tick, so the fit chooses between them.
    return value === undefined
      ? []
      : [...new Set(near.map((pixel) => pixel.toFixed(3)))].map((pixel) => ({ value, pixel: Number(pixel) }));
  });
  for (const slack of SLACKS) {
    const fit = fitScale(anchors, slack);
    const agreed = new Set(fit?.inliers.map(({ value }) => value)).size;
    if (!fit || fit.scale.log !== axis.scale!.log || agreed < Math.max(2, 0.7 * axis.ticks.length)) continue;
    return { ...axis, scale: fit.scale, error: Math.max(LEAST_ERROR, 4 * fit.scatter) };
  }
  return axis;
}

/** Fits each scale again, to the tick marks as they were drawn. An axis with none keeps the scale of its labels. */
export function withExactScales(scene: Scene, shapes: readonly Shape[]): Scene {
  const axes = Object.values(scene.axes).map((axis) => [
    axis.side,
    axis.scale ? refit(axis, rulesFrom(axis.side, shapes, scene), scene.textHeight) : axis,
  ]);
  return { ...scene, axes: Object.fromEntries(axes) };
}
