import { heightOf, median, pixelOf, valueAt } from "@unchart/table";
import { backgroundOf } from "./background.ts";
import { isYear } from "./layout/dates.ts";
import { type Anchor, leastSquares, missOf } from "./layout/fit.ts";
import type { Reading } from "./reading.ts";
import type { Axis, Scene, Tick } from "./scene.ts";
import { gapsOf, nearestIndex } from "./stations.ts";

const LEAST_LEGIBLE = 3;
/** In pixels: how far a row may stand from its year. */
const SLACK = 2;
const MOST_LABELS = 60;

/** The rows that stand on whole years of the scale through two of them. */
function rowsOnYears(rows: readonly number[], pair: Anchor[]): Anchor[] {
  const { scale } = leastSquares(pair, false);
  return rows
    .map((pixel) => ({ pixel, value: Math.round(valueAt(scale, pixel)) }))
    .filter((row) => missOf(scale, row) < Math.min(SLACK, 0.2 / scale.slope));
}

/** The year of each row, by the scale that puts most rows on whole years and agrees with most of the legible labels. */
function yearsOf(rows: readonly number[], legible: readonly Tick[]): Anchor[] | undefined {
  const pitch = median(gapsOf(rows));
  const [first, last] = [legible.slice(0, 4), legible.slice(-4)].map((ticks) =>
    ticks.flatMap(({ label, pixel }) =>
      rows.filter((row) => Math.abs(row - pixel) < 1.2 * pitch).map((row) => ({ pixel: row, value: Number(label) })),
    ),
  );
  const options = first!
    .flatMap((a) => last!.filter((b) => b.pixel > a.pixel && b.value > a.value).map((b) => rowsOnYears(rows, [a, b])))
    .filter(({ length }) => length >= 0.8 * rows.length)
    .map((years) => {
      const shifts = legible.flatMap(({ label, pixel }) =>
        years.filter(({ value }) => value === Number(label)).map((row) => Math.abs(row.pixel - pixel) / pitch),
      );
      const count = shifts.filter((shift) => shift < 1.2).length;
      return { years, count, merit: count - median(shifts) };
    })
    .filter(({ count }) => count >= Math.max(LEAST_LEGIBLE, 0.6 * legible.length));
  return options.sort((a, b) => b.merit - a.merit)[0]?.years;
}

/**
 * Years that are set too close run into each other, and only some can be read. The bars show where the years stand, so
 * those few name them all. Gives the scene with that axis, or nothing if this is not the case.
 */
export function withCrowdedYears(scene: Scene, { horizontal, stations, tracks }: Reading): Scene | undefined {
  const found = scene.axes.bottom;
  if (!found || horizontal || tracks[0]!.kind !== "bar" || stations.length < 6) return undefined;
  const legible = found.ticks.filter(({ label }) => isYear(label));
  if (legible.length < LEAST_LEGIBLE || legible.length > MOST_LABELS) return undefined;
  const marks = tracks.flatMap((track) => track.marks);
  const rows = stations.filter((_, index) =>
    marks.some(({ station, body }) => station === index && heightOf(body!) > SLACK),
  );
  const isIllegible = !found.scale && legible.length <= 0.85 * found.ticks.length;
  // Turned labels with no tick marks may all be placed most of a row aside.
  const isAside =
    found.dateUnit === "year" &&
    found.tickMarks.length === 0 &&
    legible.every(({ box }) => heightOf(box) > 1.5 * scene.textHeight) &&
    legible.some(({ label }) => rows.every((row) => row.label !== label));
  const years =
    (isIllegible || isAside) &&
    rows.length >= 6 &&
    yearsOf(
      rows.map(({ pixel }) => pixel),
      legible,
    );
  if (!years) return undefined;
  const { scale } = leastSquares(years, false);
  const places = found.ticks.map(({ pixel }) => pixel);
  const hasSpareRows = rows.length > 1.1 * found.ticks.length;
  const ticks = years.map(({ pixel, value }) => ({
    label: String(value),
    pixel: pixelOf(scale, value),
    isUnsure: hasSpareRows || legible.every(({ label }) => Number(label) !== value),
    box: found.ticks[nearestIndex(places, pixel)]!.box,
  }));
  const bottom: Axis = { ...found, ticks, scale, dateUnit: "year", isDoubtful: false };
  // Scraps of text beside the row may have been taken for labels, and have widened the plot.
  const left = Math.max(
    scene.plot.left,
    ...(scene.axes.left?.ticks.map(({ box }) => box.right) ?? []).filter((x) => x < years[0]!.pixel),
  );
  const plot = { ...scene.plot, left };
  return {
    ...scene,
    axes: { ...scene.axes, bottom },
    plot,
    background: backgroundOf(scene.raster, plot, scene.legend),
  };
}
