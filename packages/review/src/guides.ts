import { applyTransform, type Position, pixelOf, type Result, type Scale, valueAt } from "@unchart/table";
import { inFigure } from "./marks.ts";

const ABOUT_TICKS = 7;

/** A line across the plot at a round value. Where the axis was understood, it lies on the printed tick. */
export interface Guide {
  from: Position;
  to: Position;
  label: string;
  isOfX: boolean;
}

function roundValues(scale: Scale, first: number, last: number): number[] {
  const ends = [valueAt(scale, first), valueAt(scale, last)];
  const isByDecade = scale.log && Math.max(...ends) > 20 * Math.min(...ends);
  const [low, high] = [Math.min(...ends), Math.max(...ends)].map((end) => (isByDecade ? Math.log10(end) : end));
  const rough = Math.max((high! - low!) / ABOUT_TICKS, isByDecade ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 1.4 >= rough) ?? 10);
  // A plot's edge is found only to a pixel or so, and often has a tick on it.
  const [from, to] = [Math.ceil(low! / step - 0.03), Math.floor(high! / step + 0.03)];
  const steps = Array.from({ length: Number.isFinite(to - from) ? to - from + 1 : 0 }, (_, at) => (from + at) * step);
  return steps.map((value) => Number((isByDecade ? 10 ** value : value).toPrecision(12)));
}

/** The plot's corners and the calibration's guides, in the figure. */
export function guidesOf({ axes }: Result): { corners: Position[]; guides: Guide[] } {
  if (!axes) return { corners: [], guides: [] };
  const { plot, horizontal, xScale, valueScales, toFigure } = axes;
  const { left, top, right, bottom } = plot;
  const [across, up]: [Position, Position] = [
    [left, right],
    [bottom, top],
  ];
  const [xs, values] = horizontal ? [up, across] : [across, up];
  const along = (scale: Scale, isOfX: boolean, isSecond: boolean): Guide[] =>
    roundValues(scale, ...(isOfX ? xs : values)).flatMap((value) => {
      const pixel = pixelOf(scale, value);
      const ends = (isOfX ? values : xs).map((end) => inFigure(axes, isOfX ? [pixel, end] : [end, pixel]));
      const [from, to] = isSecond ? ends.reverse() : ends;
      return Number.isFinite(pixel) ? [{ from: from!, to: to!, label: String(value), isOfX }] : [];
    });
  const corners: Position[] = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  return {
    corners: corners.map((corner) => applyTransform(toFigure, corner)),
    guides: [
      ...valueScales.flatMap((scale, index) => along(scale, false, index > 0)),
      ...(xScale ? along(xScale, true, false) : []),
    ],
  };
}
