import {
  applyTransform,
  type MeasuredPoint,
  type MeasuredSeries,
  type Scale,
  type Table,
  valueAt,
} from "@unchart/table";
import { xAxisOf } from "./axes.ts";
import { type Cell, valuePerPixel } from "./cells.ts";
import type { Mark, Reading } from "./reading.ts";
import type { Scene } from "./scene.ts";

/** Drops the digits that lie far below the error. */
function roundTo(value: number, error: number): number {
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(error)) + 2;
  return Number(value.toPrecision(Number.isNaN(digits) ? 6 : Math.min(12, Math.max(2, digits))));
}

type Row = Pick<MeasuredPoint, "x" | "slot">;

/** Each mark's row. Where x is free, marks of different series at the same x share one. */
function rowsOfMarks(scene: Scene, { tracks, stations, horizontal, rows }: Reading): Map<Mark, Row> {
  const marks = tracks.flatMap((track) =>
    track.marks.map((mark) => ({ track, mark, pixel: mark.at[horizontal ? 1 : 0] })),
  );
  if (rows !== "free")
    return new Map(marks.map(({ mark }) => [mark, { x: stations[mark.station!]!.label, slot: mark.station! }]));
  const scale = xAxisOf(scene, horizontal)!.scale!;
  const found = new Map<Mark, Row>();
  let row = { x: "", slot: -1 };
  const seated = new Set<unknown>();
  for (const { track, mark, pixel } of marks.sort((a, b) => (a.pixel - b.pixel) * scale.slope)) {
    const x = String(roundTo(valueAt(scale, pixel), valuePerPixel(scale, pixel) * Math.min(1, 2 * mark.error)));
    if (x !== row.x || seated.has(track)) {
      row = { x, slot: row.slot + 1 };
      seated.clear();
    }
    seated.add(track);
    found.set(mark, row);
  }
  return found;
}

function pointOf(scene: Scene, cell: Cell, row: Row, scale?: Scale): MeasuredPoint {
  const { mark, value, error, isPrinted, measured, doubts } = cell;
  const start = scale && mark.from !== undefined ? valueAt(scale, mark.from) : 0;
  const ends = scale && mark.errorBar?.map((pixel) => roundTo(valueAt(scale, pixel) - start, error));
  return {
    ...row,
    value: isPrinted ? value : roundTo(value, error),
    source: isPrinted ? "printed" : mark.exact ? "vector" : "measured",
    at: applyTransform(scene.toFigure, mark.at),
    error,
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
): Table<MeasuredSeries> {
  const rows = rowsOfMarks(scene, reading);
  const series = reading.tracks.map((track, index): MeasuredSeries => {
    const own = cells.filter((cell) => cell.track === track);
    return {
      name: track.name || (reading.tracks.length > 1 ? `Series ${index + 1}` : "Value"),
      named: Boolean(track.name),
      mark: track.kind,
      axis: own[0]?.axis ?? 0,
      points: own.map((cell) => pointOf(scene, cell, rows.get(cell.mark)!, scales[cell.axis])),
    };
  });
  return { xName: xAxisOf(scene, reading.horizontal)?.title ?? "", series };
}
