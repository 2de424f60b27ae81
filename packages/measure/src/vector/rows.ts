import { median, valueAt } from "@unchart/table";
import type { Reading } from "../reading.ts";
import type { Axis } from "../scene.ts";
import { gapsOf, labelFromScale, stationsAt } from "../stations.ts";
import type { Drawn } from "./drawn.ts";
import { SAME } from "./shapes.ts";

/** With more points than this, rows are not worth a station each. */
const MOST_STATIONS = 2000;
const DAY = 1 / 365.25;

/** The unit that names these dates. Quarters of a year are left as numbers, which say no more than the axis does. */
function dateUnitOf(axis: Axis, pixels: readonly number[], reach: number): Axis["dateUnit"] {
  const scale = axis.scale!;
  const years = pixels.map((pixel) => valueAt(scale, pixel));
  const slack = reach * Math.abs(scale.slope);
  const keepsTo = (steps: number, days: number): boolean =>
    years.every((year) => Math.abs(year - Math.round(year * steps) / steps) <= slack + days * DAY);
  if (keepsTo(1, 2)) return "year";
  if (axis.dateUnit === "year" && keepsTo(4, 0)) return undefined;
  if (axis.dateUnit === "quarter" && keepsTo(4, 3)) return "quarter";
  if (keepsTo(12, 3) && !(median(gapsOf(years).map(Math.abs)) < 20 * DAY)) return "month";
  return axis.dateUnit === "year" ? undefined : "day";
}

function labelled(axis: Axis, pixels: readonly number[]): Reading["stations"] {
  const { scale, ticks } = axis;
  if (!scale) return stationsAt(axis, pixels);
  const reach = Math.max(2 * SAME, axis.error);
  const named = { ...axis, dateUnit: axis.dateUnit && dateUnitOf(axis, pixels, reach) };
  const areAllTicks = pixels.every((pixel) => ticks.some((tick) => Math.abs(tick.pixel - pixel) < 1.5));
  if (areAllTicks) return stationsAt(axis, pixels);
  return pixels.map((pixel) => ({ label: labelFromScale(named, pixel, reach), pixel }));
}

/** The stations at which the series have their points. None when x is free: in a scatter, or on a line that turns back. */
export function stationsOf(series: readonly Drawn[], axis: Axis): Reading["stations"] {
  const places = series.map(({ points }) => points.map(([x]) => x).sort((a, b) => a - b));
  const isSingleValued = places.every((xs) => gapsOf(xs).every((gap) => gap > 2 * SAME));
  const all = places.flat().sort((a, b) => a - b);
  const pixels = all.filter((x, index) => index === 0 || x - all[index - 1]! > 2 * SAME);
  const goesOneWay = ({ points, kind }: Drawn): boolean => {
    const gaps = gapsOf(points.map(([x]) => x));
    return kind === "point" ? !axis.scale || axis.dateUnit !== undefined : gaps.every((gap) => gap * gaps[0]! > 0);
  };
  return isSingleValued && series.every(goesOneWay) && pixels.length <= MOST_STATIONS ? labelled(axis, pixels) : [];
}
