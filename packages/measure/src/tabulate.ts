import {
  applyTransform,
  type MeasuredPoint,
  type MeasuredSeries,
  type Scale,
  type Table,
  valueAt,
} from "@unchart/table";
import { valueAxesOf, xAxisOf } from "./axes.ts";
import type { Mark, Reading } from "./reading.ts";
import type { Scene } from "./scene.ts";

/** Drops the digits that lie far below the error. */
function roundTo(value: number, error: number): number {
  const digits = Math.ceil(Math.log10(Math.abs(value) / error)) + 2;
  return Number(value.toPrecision(Number.isNaN(digits) ? 6 : Math.min(12, Math.max(2, digits))));
}

function valuePerPixel(scale: Scale, pixel: number): number {
  return Math.abs(valueAt(scale, pixel + 0.5) - valueAt(scale, pixel - 0.5));
}

export function tabulate(scene: Scene, reading: Reading): Table<MeasuredSeries> {
  const axes = valueAxesOf(scene, reading.horizontal);
  const xAxis = xAxisOf(scene, reading.horizontal);
  const [across, along] = reading.horizontal ? ([1, 0] as const) : ([0, 1] as const);
  const free = reading.tracks.flatMap(({ marks }) => marks).sort((a, b) => a.at[across] - b.at[across]);
  const slots = new Map(free.map((mark, slot) => [mark, slot]));
  const labelOf = ({ at, station }: Mark): string => {
    if (station !== undefined) return reading.stations[station]!.label;
    const scale = xAxis?.scale ?? { log: false, offset: 0, slope: 1 };
    return String(roundTo(valueAt(scale, at[across]), valuePerPixel(scale, at[across])));
  };
  const series = reading.tracks.map((track, index): MeasuredSeries => {
    const axis = Math.max(
      0,
      axes.findIndex(({ side }) => side === track.side),
    );
    const { scale, error: axisError } = axes[axis]!;
    const points = track.marks.map((mark): MeasuredPoint => {
      const error = Math.hypot(mark.error, axisError) * valuePerPixel(scale, mark.at[along]);
      const value = valueAt(scale, mark.at[along]) - (mark.from === undefined ? 0 : valueAt(scale, mark.from));
      return {
        x: labelOf(mark),
        slot: mark.station ?? slots.get(mark)!,
        value: roundTo(value, error),
        source: "measured",
        at: applyTransform(scene.toFigure, mark.at),
        error,
        doubt: mark.doubt,
      };
    });
    return { name: track.name ?? `Series ${index + 1}`, named: !!track.name, mark: track.kind, axis, points };
  });
  return { xName: xAxis?.title ?? "", series };
}
