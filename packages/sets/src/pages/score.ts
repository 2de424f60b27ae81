// How much of a drawn page's data was read.
import { labelSimilarity, type MeasuredPoint, type MeasuredSeries, type Measurement, mean, sum } from "@unchart/table";
import { bestPairs } from "../score/assignment.ts";
import type { TruePanel, TruePoint, TrueSeries, Truth } from "./truth.ts";

const SAME_LABEL = 0.8;
/** As a share of a series' extent along x. */
const SAME_PLACE = 0.015;

/** What a series gives at a true point's x: its points there, and the line between those on either side. */
function readingsAt({ x }: TruePoint, points: readonly MeasuredPoint[], reach: number): (number | null)[] {
  if (typeof x === "string")
    return points
      .filter((point) => point.xDate === x || labelSimilarity(point.x, x) >= (/\d/.test(x) ? 1 : SAME_LABEL))
      .map(({ value }) => value);
  const placed = points.map(({ xValue, x: label, value }) => ({
    at: xValue ?? Number(label),
    value: value ?? Number.NaN,
  }));
  const [before, after] = [placed.findLast(({ at }) => at <= x), placed.find(({ at }) => at > x)];
  const between =
    before && after ? [before.value + ((after.value - before.value) * (x - before.at)) / (after.at - before.at)] : [];
  return [...placed.filter(({ at }) => Math.abs(at - x) <= reach).map(({ value }) => value), ...between];
}

function shareRead({ name, within, points }: TrueSeries, read: MeasuredSeries): number {
  if (name !== undefined && labelSimilarity(name, read.name) < SAME_LABEL) return 0;
  const xs = points.map(({ x }) => Number(x));
  const reach = SAME_PLACE * (Math.max(...xs) - Math.min(...xs));
  const own = read.points.filter(({ statistic = "value" }) => statistic === "value" || statistic === "median");
  const isRead = (point: TruePoint): boolean =>
    readingsAt(point, own, reach).some((value) => value !== null && Math.abs(value - point.value) <= within);
  return mean(points.map((point) => Number(isRead(point))));
}

function panelScore({ series }: TruePanel, { table }: Measurement): number {
  return sum(bestPairs(series, table.series, shareRead).map(({ weight }) => weight)) / series.length;
}

/** For each panel, from 0 to 1: the share of its points that were read, under the right series and at the right x. */
export function scorePanels({ panels }: Truth, measurements: readonly Measurement[]): number[] {
  const scored = panels.filter(({ series }) => series.length > 0 && series.every(({ points }) => points.length > 0));
  const pairs = bestPairs(scored, measurements, panelScore);
  return scored.map((panel) => pairs.find(({ first }) => first === panel)?.weight ?? 0);
}
