// The rows of a vector chart: where along the x axis its series have their marks.
import { mean, median, quantile, runsBy, widthOf } from "@unchart/table";
import type { Mark } from "../read/reading.ts";
import { nearestIndex } from "../read/stations.ts";
import type { Axis } from "../scene.ts";
import { gapsOf, orient, orientBox } from "../spans.ts";
import type { DrawnSeries } from "./series.ts";
import { SAME } from "./shapes.ts";

/** With more points than this, rows are not worth a station each. */
const MOST_STATIONS = 2500;

/** For each series of bars, how far it stands from the middle of its group. */
function offsetsOf(lanes: readonly number[][], width: number): number[] {
  const pitch =
    quantile(
      lanes.flatMap(gapsOf).filter((gap) => gap > width / 2),
      0.1,
    ) || Infinity;
  const fullest = lanes.reduce((best, own) => (own.length > best.length ? own : best));
  const phases = lanes.map((own) =>
    median(
      own.map((x) =>
        pitch === Infinity
          ? x - fullest[0]!
          : ((((x - fullest[nearestIndex(fullest, x)]!) % pitch) + 1.5 * pitch) % pitch) - pitch / 2,
      ),
    ),
  );
  // The widest gap between the series is the one between two groups.
  const sorted = phases.toSorted((a, b) => a - b);
  const gaps = [...gapsOf(sorted), sorted[0]! + pitch - sorted.at(-1)!];
  const last = sorted[gaps.lastIndexOf(Math.max(...gaps))]!;
  const unwrapped = phases.map((phase) => (phase > last ? phase - pitch : phase));
  const middle = (Math.min(...unwrapped) + Math.max(...unwrapped)) / 2;
  return unwrapped.map((phase) => phase - middle);
}

/** Whether every bar has a label at its middle, which those that stand side by side in a group have not. */
export function isEachLabelled(bars: readonly DrawnSeries[], axis: Axis | undefined, horizontal: boolean): boolean {
  const isLabelled = ({ at, body }: Mark): boolean =>
    axis?.ticks.some(
      ({ pixel }) => Math.abs(pixel - orient(at, horizontal)[0]) < 0.4 * widthOf(orientBox(body!, horizontal)),
    ) ?? false;
  return bars.every(({ marks }) => marks.every(isLabelled));
}

/** Each mark's place along the x axis: that of its group, for bars that stand side by side. */
function groupPlaces(bars: readonly DrawnSeries[], axis: Axis | undefined, horizontal: boolean): Map<Mark, number> {
  const across = ({ at }: Mark): number => orient(at, horizontal)[0];
  const width = median(bars.flatMap(({ marks }) => marks.map(({ body }) => widthOf(orientBox(body!, horizontal)))));
  const offsets =
    bars.length > 1 && !isEachLabelled(bars, axis, horizontal)
      ? offsetsOf(
          bars.map(({ marks }) => marks.map(across).sort((a, b) => a - b)),
          width,
        )
      : bars.map(() => 0);
  const placed = bars.flatMap(({ marks }, index) =>
    marks.map((mark) => ({ mark, place: across(mark) - offsets[index]! })),
  );
  return new Map(
    runsBy(placed, ({ place }) => place, 0.4 * width).flatMap((run) =>
      run.map(({ mark }): [Mark, number] => [mark, mean(run.map(({ place }) => place))]),
    ),
  );
}

/** The station of each mark, as a place along the x axis. Nothing when x is free: in a scatter, or on lines that keep to no common rows. */
export function stationPlaces(
  series: readonly DrawnSeries[],
  axis: Axis | undefined,
  horizontal: boolean,
): Map<Mark, number> | undefined {
  const across = ({ at }: Mark): number => orient(at, horizontal)[0];
  const bars = series.filter(({ kind }) => kind === "bar");
  const others = series.filter(({ kind }) => kind !== "bar");
  const places = bars.length > 0 ? groupPlaces(bars, axis, horizontal) : new Map<Mark, number>();
  const known =
    bars.length > 0
      ? [...new Set(places.values())].sort((a, b) => a - b)
      : axis?.scale
        ? []
        : (axis?.ticks.map(({ pixel }) => pixel) ?? []);
  const pitch = median(gapsOf(known)) || Infinity;
  const loose: Mark[] = [];
  for (const { marks, kind } of others) {
    const isAsSparse =
      kind === "point" && !axis?.scale
        ? true
        : !(median(gapsOf(marks.map(across).sort((a, b) => a - b))) < 0.7 * pitch);
    for (const mark of marks) {
      const nearest = known[nearestIndex(known, across(mark))] ?? Number.NaN;
      if (Math.abs(nearest - across(mark)) < (isAsSparse ? 0.48 * pitch : 4 * SAME)) places.set(mark, nearest);
      else loose.push(mark);
    }
  }
  const runs = runsBy(loose, across, 2 * SAME);
  for (const run of runs) for (const mark of run) places.set(mark, across(run[0]!));
  if (bars.length > 0 || !axis?.scale) return places;
  const isSingleValued = others.every(
    ({ marks, kind }) =>
      (kind !== "point" || axis.calendar) && gapsOf(marks.map(across)).every((gap) => gap > 2 * SAME),
  );
  return isSingleValued &&
    runs.length <= Math.min(MOST_STATIONS, 1.5 * Math.max(...others.map(({ marks }) => marks.length)))
    ? places
    : undefined;
}
