import { expect, test } from "vitest";
import { measureScene } from "../src/measure.ts";
import { unveil } from "../src/read/unveil.ts";
import { areaScene, barScene, worstMiss } from "./support/filled-chart.ts";

test("a bar that ends behind an opaque legend is in doubt", async () => {
  const values = { Oats: [20, 35, 50, 80], Rye: [30, 45, 60, 50] };
  const { table } = measureScene(await barScene(values, { legend: "opaque" }));
  expect(table.series.flatMap(({ points }) => points.flatMap(({ x, doubts }) => (doubts ? x : [])))).toEqual(["r3"]);
});

test("marks among the entries of a scattered legend are not covered", async () => {
  const values = { Oats: [20, 35, 50, 80], Rye: [30, 45, 60, 50] };
  const scene = await barScene(values);
  scene.covered.push({ left: 200, right: 230, top: 300, bottom: 310 });
  scene.legend.push({ ...scene.legend[0]!, swatch: { left: 190, right: 198, top: 300, bottom: 310 } });
  expect(unveil(scene).covered).toEqual(scene.covered);
});

test("a legend that lies wholly on one area is no area of its own", async () => {
  const low = Array.from({ length: 16 }, (_, row) => 20 + 8 * Math.sin(row));
  const values = { Low: low, High: low.map((value) => 95 - value) };
  const measurement = measureScene(await areaScene(values, { stacked: true, legend: "over the marks" }));
  expect(worstMiss(measurement, values)).toBeLessThan(0.6);
});
