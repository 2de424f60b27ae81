import {
  applyTransform,
  doubtsAmong,
  type MeasuredPoint,
  type MeasuredSeries,
  type Scale,
  type Table,
  valueAt,
} from "@unchart/table";
import { xAxisOf } from "../axes.ts";
import { hasRivals, type Reading } from "../read/reading.ts";
import type { Scene } from "../scene.ts";
import type { Cell } from "./cells.ts";
import { roundTo } from "./rounding.ts";
import { type RowPlace, rowsOfMarks } from "./rows.ts";

function pointOf(scene: Scene, cell: Cell, { doubt, ...row }: RowPlace, scale?: Scale): MeasuredPoint {
  const { mark, value, error, isPrinted, measured } = cell;
  const doubts = doubtsAmong([...cell.doubts, doubt]);
  const start = scale && mark.from !== undefined ? valueAt(scale, mark.from) : 0;
  const ends =
    mark.stated?.interval ?? (scale && mark.errorBar?.map((pixel) => roundTo(valueAt(scale, pixel) - start, error)));
  return {
    ...row,
    value: isPrinted ? value : roundTo(value, error),
    source: isPrinted ? "printed" : mark.exact ? "vector" : "measured",
    at: applyTransform(scene.toFigure, mark.at),
    error,
    ...(mark.statistic && { statistic: mark.statistic }),
    ...(doubts.length > 0 && { doubts }),
    ...(measured !== undefined && { measured: Number(measured.toPrecision(4)) }),
    ...(ends && { errorBar: [Math.min(...ends), Math.max(...ends)] }),
  };
}

export function tabulate(
  scene: Scene,
  reading: Reading,
  cells: readonly Cell[],
  scales: readonly Scale[],
  units: readonly (string | undefined)[],
): Table<MeasuredSeries> {
  const rows = rowsOfMarks(scene, reading);
  const series = reading.tracks.map((track, index): MeasuredSeries => {
    const own = cells.filter((cell) => cell.track === track && rows.has(cell.mark));
    return {
      name: track.name || (hasRivals(reading, track) ? `Series ${index + 1}` : track.kind === "fit" ? "Fit" : "Value"),
      named: Boolean(track.name),
      mark: track.kind,
      axis: own[0]?.axis ?? 0,
      unit: units[own[0]?.axis ?? 0],
      points: own.map((cell) => pointOf(scene, cell, rows.get(cell.mark)!, scales[cell.axis])),
    };
  });
  return { xName: xAxisOf(scene, reading.horizontal)?.title ?? "", series };
}
