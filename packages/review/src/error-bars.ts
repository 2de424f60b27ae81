import { type Cell, type Position, pixelOf, type Result, seriesAt } from "@unchart/table";
import { alongAxes, inFigure } from "./marks.ts";

/** The ends of a cell's error bars in the figure, along the value axis and along x. */
function armsOf(result: Result, { at, value, columnIndex, errorBar, xErrorBar }: Cell): [Position, Position][] {
  const { axes } = result;
  if (!axes || !at) return [];
  const [x, pixel] = alongAxes(axes, at);
  const scale = axes.valueScales[seriesAt(result, columnIndex)?.axis ?? 0];
  // In a stack the mark lies higher than its value, and the bar with it.
  const lift = scale && !scale.log ? pixel - pixelOf(scale, value) : 0;
  const ends: Position[] = [
    ...(scale && errorBar ? errorBar.map((end): Position => [x, pixelOf(scale, end) + lift]) : []),
    ...(axes.xScale && xErrorBar ? xErrorBar.map((end): Position => [pixelOf(axes.xScale!, end), pixel]) : []),
  ];
  const drawn = ends.filter((end) => end.every(Number.isFinite) && Math.hypot(end[0] - x, end[1] - pixel) > 0.5);
  return drawn.map((end) => [at, inFigure(axes, end)]);
}

/** An SVG path of an error bar's arms, each from its mark to a cap that reaches this far to either side. */
export function errorBarPath(result: Result, cell: Cell, cap: number): string {
  if (!cell.errorBar && !cell.xErrorBar) return "";
  const arms = armsOf(result, cell).map(([from, [x, y]]) => {
    const length = Math.hypot(x - from[0], y - from[1]);
    const [across, down] = [(cap * (from[1] - y)) / length, (cap * (x - from[0])) / length];
    return `M${from}L${x},${y}M${x - across},${y - down}L${x + across},${y + down}`;
  });
  return arms.join("");
}
