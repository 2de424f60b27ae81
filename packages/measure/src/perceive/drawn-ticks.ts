import { type Box, median, type Position, runsBy } from "@unchart/table";
import { asRule, SAME, type Shape } from "../drawing/shapes.ts";
import { outwards } from "../pixels/sides.ts";
import { isUpright, orient, overlapOf, type Side, type Span, spanOf } from "../spans.ts";
import type { Marks } from "./tick-marks.ts";

/** The straight stretches of a shape that could be tick marks or grid lines. */
function stretchesOf(shape: Shape, textHeight: number): [Position, Position][] {
  const rule = asRule(shape, 0.25 * textHeight);
  if (rule) return [rule];
  const { vertices, closed, stroke, curve } = shape;
  return !stroke || curve || vertices.length > 60
    ? []
    : vertices.slice(closed ? 0 : 1).map((vertex, index) => [vertices.at(index - Number(closed))!, vertex]);
}

/** The tick marks and grid lines of one side of a plot, as a vector chart draws them. */
export function drawnMarksOf(shapes: readonly Shape[], plot: Box, side: Side, textHeight: number): Marks {
  const upright = isUpright(side);
  const [along, across] = [spanOf(plot, upright), spanOf(plot, !upright)];
  const crossing = shapes
    .flatMap((shape) => stretchesOf(shape, textHeight))
    .flatMap((ends) => {
      const [[fromX, fromY], [toX, toY]] = [orient(ends[0], !upright), orient(ends[1], !upright)];
      const span: Span = [Math.min(fromX, toX), Math.max(fromX, toX)];
      const isAcross = Math.abs(fromY - toY) < 3 * SAME + 0.004 * (span[1] - span[0]) && span[1] - span[0] > 1;
      return isAcross && fromY > along[0] - textHeight && fromY < along[1] + textHeight
        ? [{ at: (fromY + toY) / 2, span }]
        : [];
    });
  const placesOf = (found: typeof crossing): number[] =>
    runsBy(found, ({ at }) => at, 0.5).map((run) => median(run.map(({ at }) => at)));
  const depthOf = ({ span }: (typeof crossing)[number], way: number): number =>
    Math.max(...span.map((end) => way * outwards(side) * (end - plot[side])));
  const atEdge = crossing.filter(({ span }) => overlapOf(span, [plot[side] - 1, plot[side] + 1]) > -0.5 * textHeight);
  const short = atEdge.filter(({ span }) => span[1] - span[0] < 2 * textHeight);
  const outer = atEdge.filter(
    (mark) => depthOf(mark, 1) > 0.12 * textHeight + 0.5 && depthOf(mark, 1) < 2.5 * textHeight,
  );
  const longest = Math.max(...outer.map((mark) => depthOf(mark, 1)));
  const grid = runsBy(crossing, ({ at }) => at, 0.5).filter(
    (run) =>
      run.reduce((length, { span }) => length + Math.max(0, overlapOf(span, across)), 0) >
      0.6 * (across[1] - across[0]),
  );
  return {
    outer: placesOf(outer),
    major: placesOf(outer.filter((mark) => depthOf(mark, 1) > 0.8 * longest)),
    inner: placesOf(short.filter((mark) => depthOf(mark, -1) > 0.12 * textHeight)),
    grid: placesOf(grid.flat()),
  };
}
