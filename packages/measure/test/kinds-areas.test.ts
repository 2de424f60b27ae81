import { median } from "@unchart/table";
import { describe, expect, test } from "vitest";
import { measureScene } from "../src/measure.ts";
import { areaScene, geometryOf, pointsOf, type Style, type Values, worstMiss } from "./support/filled-chart.ts";

const wave = (middle: number, swing: number, phase: number) =>
  Array.from({ length: 16 }, (_, row) => middle + swing * Math.sin(phase + row * 0.7));
const PILED = { Coal: wave(25, 12, 0), Gas: wave(20, 8, 2), Wind: wave(12, 6, 4) };
const CROSSING = { North: wave(45, 25, 0), South: wave(50, 20, 2.5) };

const CASES: [string, Values, Style][] = [
  ["one with an outline", { Value: wave(50, 30, 1) }, { opacity: 0.5, outline: "own", outlineWidth: 2 }],
  ["level", { Value: wave(40, 0, 0) }, {}],
  ["stacked", PILED, { stacked: true }],
  ["stacked with white outlines, in a JPEG", PILED, { stacked: true, outline: "#ffffff", jpeg: 85 }],
  ["stacked on a dark ground", PILED, { stacked: true, background: "#16181c", grid: "#444444" }],
  ["translucent and crossing", CROSSING, { opacity: 0.4 }],
  [
    "translucent, one always above the other",
    { Top: wave(70, 10, 0), Low: wave(30, 10, 2) },
    { opacity: 0.4, outline: "own" },
  ],
  [
    "translucent, with a faint edge under two others",
    { Low: wave(20, 8, 0), Middle: wave(55, 8, 2), Top: wave(80, 8, 4) },
    { opacity: 0.78 },
  ],
  [
    "nearly level on both sides of 0",
    { Gain: wave(40, 1, 0), Loss: wave(-30, 1, 2) },
    { range: [-100, 100], opacity: 0.5 },
  ],
  ["crossing 0 between two years", { Value: wave(5, 60, 1) }, { range: [-100, 100] }],
];

describe("areas", () => {
  test.each(CASES)("%s", async (_, values, style) => {
    const measurement = measureScene(await areaScene(values, style));
    expect(worstMiss(measurement, values)).toBeLessThan(0.6);
    expect(measurement).toMatchObject({ stacked: Boolean(style.stacked), rows: "steps" });
    expect(measurement.table.series[0]!.points.map(({ x }) => x)).toEqual(
      wave(0, 0, 0).map((_, row) => `${1990 + row}`),
    );
  });

  test("a legend of lines may stand for areas, whose outlines are lost under each other", async () => {
    const values = { Low: wave(20, 8, 0), Middle: wave(55, 8, 2), Top: wave(80, 8, 4) };
    const scene = await areaScene(values, { opacity: 0.78, outline: "own" });
    for (const entry of scene.legend) entry.shape = "line";
    const measurement = measureScene(scene);
    expect(worstMiss(measurement, values)).toBeLessThan(0.6);
    expect(measurement.table.series.map(({ mark }) => mark)).toEqual(["area", "area", "area"]);
  });

  test("a legend of lines may stand for a stack of pale areas", async () => {
    const scene = await areaScene(PILED, { stacked: true, opacity: 0.25, outline: "own", outlineWidth: 2 });
    for (const entry of scene.legend) entry.shape = "line";
    expect(worstMiss(measureScene(scene), PILED)).toBeLessThan(0.7);
  });

  test.each([70, 140])("a stack with a legend of lines stays one beside a shade %d pixels wide", async (width) => {
    const values = { Low: wave(15, 4, 0), Top: wave(20, 5, 2) };
    const over = `<rect x="200" y="60" width="${width}" height="150" fill="#ddd"/>`;
    const scene = await areaScene(values, { stacked: true, opacity: 0.7, outline: "own", outlineWidth: 2, over });
    for (const entry of scene.legend) entry.shape = "line";
    expect(worstMiss(measureScene(scene), values)).toBeLessThan(0.7);
  });

  test("opaque areas whose edges go their own ways overlap, in doubt", async () => {
    const values = { Back: wave(70, 10, 0), Front: wave(30, 0, 0).map((value, row) => value + ((row * 7) % 11)) };
    const measurement = measureScene(await areaScene(values));
    expect(worstMiss(measurement, values)).toBeLessThan(0.6);
    expect(pointsOf(measurement).filter(({ doubts }) => !doubts)).toEqual([]);
    const halves = { Front: values.Front, Back: wave(30, 10, 0) };
    expect(worstMiss(measureScene(await areaScene(halves, { stacked: true })), halves)).toBeLessThan(0.6);
  });

  test("opaque areas with straight edges are in doubt if the legend's order lets them overlap", async () => {
    const slope = (start: number, step: number) => wave(0, 0, 0).map((_, row) => start + step * row);
    const values = { Back: slope(60, 2), Front: slope(30, -1) };
    const [overlapping, stacked] = [{}, { stacked: true, range: [0, 150] as [number, number] }];
    const back = measureScene(await areaScene(values, overlapping)).table.series.find(({ name }) => name === "Back")!;
    expect(back.points.filter(({ doubts }) => !doubts)).toEqual([]);
    expect(pointsOf(measureScene(await areaScene(values, stacked))).filter(({ doubts }) => doubts)).toEqual([]);
  });

  test.each<[string, Style]>([
    ["stacked", { stacked: true }],
    ["stacked under white outlines", { stacked: true, outline: "#ffffff", outlineWidth: 1.4 }],
    ["translucent with lines", { opacity: 0.35, outline: "own", outlineWidth: 2 }],
  ])("a series a few pixels tall is read to a fraction of one: %s", async (_, style) => {
    const values = { Small: wave(1, 0.3, 0), Large: wave(50, 8, 2) };
    const measurement = measureScene(await areaScene(values, style));
    const { points } = measurement.table.series.find(({ name }) => name === "Small")!;
    expect(points).toHaveLength(16);
    const misses = points.map(({ x, value }) => Math.abs(value - values.Small[Number(x) - 1990]!));
    expect(median(misses)).toBeLessThan(0.03);
    expect(Math.max(...misses)).toBeLessThan(0.2);
  });

  test("an edge under text is right or in doubt", async () => {
    const scene = await areaScene(PILED, { stacked: true });
    const { rowAt, pixelOf } = geometryOf(16);
    scene.covered.push({ left: rowAt(0.5), right: rowAt(4.5), top: pixelOf(39), bottom: pixelOf(28) });
    const measurement = measureScene(scene);
    for (const { name, points } of measurement.table.series) {
      for (const { x, value } of points.filter(({ doubts }) => !doubts))
        expect(Math.abs(value - PILED[name as keyof typeof PILED][Number(x) - 1990]!)).toBeLessThan(0.6);
    }
    expect(pointsOf(measurement).filter(({ doubts }) => !doubts).length).toBeGreaterThan(30);
  });
});
