import { expect, test } from "vitest";
import { measureScene } from "../src/measure.ts";
import { areNudged } from "../src/perceive/tick-marks.ts";
import { barScene, PLOT, pointsOf, rasterOf, type Style, worstMiss } from "./support/filled-chart.ts";

const VALUES = { North: [31.3, 42.1, 58.6, 47.4, 66.9, 25.2], South: [4.4, 6.1, 5.3, 7.7, 3.9, 8.6] };

test.each<[string, Style]>([
  ["grouped, in the ground's colour", { outline: "#ffffff", outlineWidth: 1 }],
  ["stacked, in the ground's colour", { outline: "#ffffff", outlineWidth: 1, stacked: true }],
])("bars end in the middle of an outline that cannot be seen: %s", async (_, style) => {
  expect(worstMiss(measureScene(await barScene(VALUES, style)), VALUES)).toBeLessThan(0.09);
});

test("a series of stubs beside tall bars keeps its seat", async () => {
  const values = { Tiny: [0.5, 0.5, 0.5, 0.5, 0.5, 0.5], Tall: VALUES.North };
  expect(worstMiss(measureScene(await barScene(values)), values)).toBeLessThan(0.3);
});

test("a stack that lacks a segment between dark outlines and a dark fill is in doubt", async () => {
  const values = { Blank: [20, 25, 0.3, 22, 18], Black: [30, 20, 25, 28, 31], Grey: [10, 12, 14, 9, 11] };
  const style = { stacked: true, fills: ["#ffffff", "#000000", "#888888"], outline: "#000000", outlineWidth: 2 };
  const points = pointsOf(measureScene(await barScene(values, style)));
  expect(points.filter(({ x, doubts }) => x === "r2" && !doubts)).toEqual([]);
  expect(points.filter(({ doubts }) => !doubts).length).toBeGreaterThan(8);
});

test.each([
  [1.2, 0.5, true],
  [1, 0.5, false],
  [1.2, 0.2, false],
  [2.2, 0, false],
])("grid lines %d wide and %d past a pixel's edge were nudged: %s", async (width, phase, isNudged) => {
  const places = [100, 180, 260, 340].map((y) => y + phase);
  const lines = places.map((y) => `M${PLOT.left},${y}H${PLOT.right}`).join("");
  const raster = await rasterOf(`<path d="${lines}" stroke="#333" stroke-width="${width}"/>`);
  expect(areNudged(raster, PLOT, "left", places)).toBe(isNudged);
});
