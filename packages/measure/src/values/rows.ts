// Each mark's row: its label, its date or number, and its place in the table.
import { type DoubtCode, leastBy, type Point, runsBy, valueAt } from "@unchart/table";
import { xAxisOf } from "../axes.ts";
import type { Mark, Reading, Track } from "../read/reading.ts";
import { labelFromScale } from "../read/stations.ts";
import type { Axis, Scene } from "../scene.ts";
import { datesAt } from "../time/dating.ts";
import { valuePerPixel } from "./cells.ts";
import { roundTo } from "./rounding.ts";

export interface RowPlace extends Pick<Point, "x" | "slot" | "xDate" | "xValue" | "xErrorBar"> {
  doubt?: DoubtCode;
}

type Place = Omit<RowPlace, "slot">;

/** In pixels: how far a mark that was found in a picture may lie from its x. */
const PIXEL_SLACK = 1.5;

function slackOf({ error }: Axis, marks: readonly Mark[]): number {
  return marks.every(({ exact }) => exact) ? error + 0.3 : error + PIXEL_SLACK;
}

function datedPlaces(
  axis: Axis,
  { marks }: Track,
  pixels: readonly number[],
  labels: readonly (string | undefined)[],
): Place[] {
  const calendar = axis.calendar!;
  const printed = new Set(axis.ticks.map(({ label }) => label));
  const slack = slackOf(axis, marks);
  // Where each row has its label, that says best where on the scale the row is.
  const ofLabels = labels.map(
    (label, index) =>
      leastBy(
        axis.ticks.filter((tick) => tick.label === label),
        ({ pixel }) => Math.abs(pixel - pixels[index]!),
      )?.pixel,
  );
  const isLabelled = ofLabels.filter((pixel) => pixel !== undefined).length > 0.7 * pixels.length;
  const places = pixels.map((pixel, index) => (isLabelled ? (ofLabels[index] ?? pixel) : pixel));
  return datesAt(places, axis.scale!, calendar, isLabelled ? Infinity : slack).map(({ xDate, label, unit }, index) => {
    // A year's label does not name the first of its months.
    const own = labels[index] ?? axis.ticks.find(({ pixel }) => Math.abs(pixel - pixels[index]!) <= slack)?.label;
    const x = own !== undefined && printed.has(own) && unit === calendar.unit ? own : label;
    return {
      x,
      ...(xDate && { xDate: /^\d{4}$/.test(x) ? x : xDate }),
      ...(calendar.isAmbiguous && { doubt: "ambiguous-date" }),
    };
  });
}

function numberPlace(axis: Axis, mark: Mark, pixel: number, label: string | undefined): Place {
  const scale = axis.scale!;
  const finest = valuePerPixel(scale, pixel) * Math.min(1, 2 * mark.error);
  const xValue =
    label === undefined && !mark.exact
      ? roundTo(valueAt(scale, pixel), finest)
      : Number(labelFromScale(axis, pixel, mark.exact ? axis.error + mark.error : PIXEL_SLACK));
  const ends = mark.xErrorBar?.map((end) => roundTo(valueAt(scale, end), finest));
  // A label may stand a little off the scale, or name its row otherwise, and then it says what x is.
  const isNamed = label !== undefined && !axis.factor;
  return {
    x: isNamed ? label : String(xValue),
    ...(!(isNamed && axis.ticks.concat(axis.names ?? []).some((tick) => tick.label === label)) && { xValue }),
    ...(ends && { xErrorBar: [Math.min(...ends), Math.max(...ends)] }),
  };
}

function placesOf(axis: Axis | undefined, { stations, horizontal }: Reading, track: Track): Place[] {
  const own = track.marks.map(({ station }) => stations[station ?? -1]);
  const labels = own.map((station) => station?.label);
  const pixels = track.marks.map(({ at }, index) => own[index]?.pixel ?? at[horizontal ? 1 : 0]);
  const isNamed = axis?.names !== undefined && axis.names.length === stations.length;
  if (!axis?.scale || isNamed || track.kind === "slice" || pixels.length === 0)
    return labels.map((label) => ({ x: label ?? "" }));
  return axis.calendar
    ? datedPlaces(axis, track, pixels, labels)
    : track.marks.map((mark, index) => numberPlace(axis, mark, pixels[index]!, labels[index]));
}

/** Where x is free, marks of different series at the same x share a row. */
export function rowsOfMarks(scene: Scene, reading: Reading): Map<Mark, RowPlace> {
  const axis = xAxisOf(scene, reading.horizontal);
  const placed = reading.tracks.flatMap((track) =>
    placesOf(axis, reading, track).map((place, index) => ({ track, mark: track.marks[index]!, place })),
  );
  if (reading.rows !== "free")
    return new Map(placed.map(({ mark, place }) => [mark, { ...place, slot: mark.station! }]));
  const way = Math.sign(axis!.scale!.slope);
  const rows = new Map<Mark, RowPlace>();
  const seated = new Set<Track>();
  let [slot, last] = [-1, ""];
  for (const { track, mark, place } of runsBy(
    placed,
    ({ mark }) => way * mark.at[reading.horizontal ? 1 : 0],
    Infinity,
  ).flat()) {
    if (place.x !== last || seated.has(track)) {
      [slot, last] = [slot + 1, place.x];
      seated.clear();
    }
    seated.add(track);
    rows.set(mark, { ...place, slot });
  }
  return rows;
}
