import { expect, test } from "vitest";
import { measurePicture, near } from "./support/reading.ts";
import { bars, columnPlaces, draw, levelAxis, PLOT, uprightAxis } from "./support/svg-chart.ts";

const HEIGHTS = [60, 240, 150, 90];
const NAMES = ["Oats", "Rye", "Wheat", "Barley"];
const TICKS = ["0", "10", "20", "30"];
const axisThrough = (kind, [from, low], [to, high]) => ({
  kind,
  ticks: [
    { at: from, value: low },
    { at: to, value: high },
  ],
});
const upright = (kind, low, high) =>
  axisThrough(kind, [[PLOT.left, PLOT.bottom], low], [[PLOT.left, PLOT.bottom - 100], high]);
const allNear = (values, within) => values.map((value) => near(value, within));
const pointsOf = ({ table }) => table.series[0].points;
const valuesOf = (measurement) => pointsOf(measurement).map(({ value }) => value);

test("a given axis replaces the scale that was read", async () => {
  const raster = await draw([uprightAxis(TICKS), levelAxis(NAMES), bars(HEIGHTS)]);
  const measurement = await measurePicture(raster, { y: upright("linear", 100, 200) });
  expect(valuesOf(measurement)).toEqual(allNear([160, 340, 250, 190], 1));
  expect(pointsOf(measurement).map(({ x, doubts }) => doubts ?? x)).toEqual(NAMES);
});

test("a given axis reads a chart that prints no numbers", async () => {
  const raster = await draw([uprightAxis(["", "", "", ""]), levelAxis(NAMES), bars(HEIGHTS)]);
  const measurement = await measurePicture(raster, { y: upright("log", 1, 10) });
  expect(valuesOf(measurement).map(Math.log10)).toEqual(allNear([0.6, 2.4, 1.5, 0.9], 0.01));
  expect(pointsOf(measurement).map(({ x }) => x)).toEqual(NAMES);
});

test("given axes read points in a picture that has no text and no lines", async () => {
  const dots = columnPlaces(4).map(
    (x, i) => `<circle cx="${x}" cy="${PLOT.bottom - HEIGHTS[i]}" r="5" fill="#d1495b"/>`,
  );
  const x = axisThrough("linear", [[PLOT.left, PLOT.bottom], 0], [[PLOT.right, PLOT.bottom], 80]);
  const y = axisThrough("linear", [[PLOT.left, PLOT.bottom], 0], [[PLOT.left, PLOT.top], 300]);
  const measurement = await measurePicture(await draw(dots), { x, y });
  expect(valuesOf(measurement)).toEqual(allNear(HEIGHTS, 1));
  expect(pointsOf(measurement).map((point) => Number(point.x))).toEqual(allNear([10, 30, 50, 70], 0.3));
});

test("given ticks are in the pixels of a sideways figure", async () => {
  const raster = await draw([uprightAxis(["100", "200", "300", "400"]), levelAxis(NAMES), bars(HEIGHTS)], { turn: 90 });
  const x = axisThrough("linear", [[480 - PLOT.bottom, PLOT.left], 0], [[480 - PLOT.top, PLOT.left], 3]);
  expect(valuesOf(await measurePicture(raster, { x }))).toEqual(allNear([0.6, 2.4, 1.5, 0.9], 0.015));
});

test("ticks that make no scale are refused", async () => {
  const raster = await draw([]);
  await expect(measurePicture(raster, { y: upright("log", 0, 10) })).rejects.toThrow(/above 0/);
  await expect(measurePicture(raster, { x: upright("linear", 0, 10) })).rejects.toThrow(/one place/);
});
