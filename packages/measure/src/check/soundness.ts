import {
  isValueDoubted,
  type MarkKind,
  type MeasuredPoint,
  type Measurement,
  mean,
  type PlotLook,
  sum,
} from "@unchart/table";
import type { Scene } from "../scene.ts";

const WORTH = {
  unnamed: 0.3,
  regular: 0.6,
  valueInDoubt: 0.6,
  labelInDoubt: 0.85,
  printed: 1.1,
  withErrorBar: 1.1,
  undated: 0.85,
};

const MARKS: Partial<Record<PlotLook, MarkKind[]>> = {
  bars: ["bar"],
  "lying-bars": ["bar"],
  lines: ["line", "step", "point"],
};

function worthOf(point: MeasuredPoint): number {
  const trust = isValueDoubted(point) ? WORTH.valueInDoubt : point.doubts ? WORTH.labelInDoubt : 1;
  return (
    trust *
    (point.x ? 1 : WORTH.unnamed) *
    (point.source === "printed" ? WORTH.printed : 1) *
    (point.errorBar ? WORTH.withErrorBar : 1)
  );
}

/** From 0 to about 1: how much of a table is there, has its rows and its series named, and is free of doubt. */
export function soundnessOf({ unread, table: { series }, rows }: Measurement, { look, legend, axes }: Scene): number {
  const points = series.flatMap((each) => each.points);
  if (unread || points.length === 0) return 0;
  const isKeyed = legend.filter(({ name }) => points.every(({ x }) => x !== name)).length > 1;
  const room = series.length * new Set(points.map(({ slot }) => slot)).size;
  // A few series with a mark in every row are no scraps, though nothing may name them.
  const isRegular = !isKeyed && series.length <= 3 && points.length === room && room >= 3 * series.length;
  const weights = series.map(({ points: own }) => Math.log(2 + own.length));
  const worths = series.map(
    ({ named, points: own }) =>
      mean(
        own.map(
          (point) =>
            worthOf(point) *
            (named || (!point.doubts?.includes("unnamed-series") && !isKeyed)
              ? 1
              : isRegular
                ? WORTH.regular
                : WORTH.unnamed),
        ),
      ) || 0,
  );
  const worth = sum(worths.map((each, index) => each * weights[index]!)) / sum(weights);
  const lacksMuch = points.some(({ doubts }) => doubts?.includes("missing-series") || doubts?.includes("missing-rows"));
  const isAsItLooks = series.some(({ mark }) => MARKS[look]?.includes(mark) ?? true);
  return (
    (isAsItLooks ? 1 : 0.6) *
    worth *
    (rows === "free"
      ? axes.bottom?.calendar && points[0]!.source !== "vector"
        ? WORTH.undated
        : 1
      : Math.sqrt(Math.min(1, points.length / room))) *
    (lacksMuch ? 0.75 : 1)
  );
}
