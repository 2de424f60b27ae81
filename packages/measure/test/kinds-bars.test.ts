import { describe, expect, test } from "vitest";
import { measureScene } from "../src/measure.ts";
import {
  barScene,
  FILLS,
  geometryOf,
  pointsOf,
  type Style,
  sceneAround,
  type Values,
  worstMiss,
} from "./support/filled-chart.ts";

const ONE = { Value: [12.3, 87.6, 45.1, 45.1, 60, 33.8] };
const THREE = { Oats: [21.4, 30.2, 12.9, 8.3], Rye: [17.7, 30.2, 41.6, 25], Maize: [33.1, 9.4, 28.8, 52.5] };
const SIGNED = { Gain: [40.5, -22.3, 18.2, -61.7], Loss: [-35.2, -14.6, 55.9, 27.4] };
const many = (count: number) => Array.from({ length: count }, (_, row) => 8 + ((row * 37.3) % 80));
const INKED = { outline: "#000000", outlineWidth: 1.5 };

// The plot has 4 pixels to a unit.
const CASES: [string, Values, Style, number?][] = [
  ["plain", ONE, {}, 0.05],
  ["horizontal", ONE, { horizontal: true }, 0.05],
  ["of one colour each", ONE, { fillByRow: true }],
  ["touching, as in a histogram", ONE, { share: 1 }],
  ["shaded", ONE, { fills: ["shaded"], jpeg: 85 }, 0.5],
  ["shaded along their length", ONE, { fills: ["shaded"], horizontal: true, jpeg: 70 }, 0.5],
  ["dark on one side and pale on the other", ONE, { fills: ["halved"] }, 0.5],
  ["on an axis that starts above 0", { Value: [62.5, 91.2, 70.4] }, { range: [50, 100] }],
  ["grouped", THREE, {}, 0.1],
  ["grouped with gaps", { Oats: [21, null, 13, 8], Rye: [18, 30, null, 25], Maize: [null, 9, 29, 52] }, {}],
  ["grouped and of either sign", SIGNED, { range: [-100, 100] }, 0.4],
  [
    "blank, black and grey under a black grid",
    THREE,
    { ...INKED, fills: ["#ffffff", "#000000", "#999999"], grid: "#000000" },
  ],
  ["blank and ending on a pale grid line", { Value: [20, 47.5, 20, 60, 33] }, { ...INKED, fills: ["#ffffff"] }],
  ["hatched and dotted", THREE, { ...INKED, fills: ["hatch", "dots", "#777777"] }],
  ["on a dark ground in a poor JPEG", THREE, { background: "#16181c", grid: "#444444", jpeg: 70 }, 0.5],
  ["two pixels wide", { Oats: many(81), Rye: many(81).reverse() }, { years: true, share: 0.6 }, 0.6],
  ["stacked", THREE, { stacked: true }, 0.2],
  ["stacked to 100, lying down", { Yes: [61.5, 20, 48.2], No: [38.5, 80, 51.8] }, { stacked: true, horizontal: true }],
  [
    "stacked and tightly packed, with a level seam",
    { Low: many(12).map((_, row) => 21 - row / 8), High: many(12).map((value) => 40 + value / 3) },
    { stacked: true, share: 0.97 },
  ],
  [
    "stacked to 100 with a blank top, under a dark grid",
    { Yes: [61.5, 25, 48.2, 70], No: [38.5, 75, 51.8, 30] },
    { ...INKED, stacked: true, share: 0.5, fills: ["#444444", "#ffffff"], grid: "#777777", range: [0, 125] },
  ],
  ["stacked with white outlines", THREE, { stacked: true, outline: "#ffffff", outlineWidth: 2 }],
  ["stacked on both sides of 0", SIGNED, { stacked: true, range: [-100, 100] }, 0.4],
  ["stacked and hatched", THREE, { ...INKED, stacked: true, fills: ["hatch", "#777777", "#ffffff"] }, 0.6],
  [
    "stacked in patterns of one average shade",
    THREE,
    { ...INKED, stacked: true, fills: ["hatch", "stripes", "dots"], jpeg: 85 },
    0.5,
  ],
  [
    "stacked with a segment under a pixel tall",
    { Low: [30, 41, 25], Thin: [0.2, 0.22, 0.2], High: [20, 33, 48] },
    { stacked: true },
    0.08,
  ],
];

describe("bars", () => {
  test.each(CASES)("%s", async (_, values, style, tolerance = 0.35) => {
    const measurement = measureScene(await barScene(values, style));
    expect(worstMiss(measurement, values)).toBeLessThan(tolerance);
    expect(measurement.stacked).toBe(Boolean(style.stacked));
    expect(pointsOf(measurement).filter(({ doubts }) => doubts)).toEqual([]);
  });

  test("error bars are reported apart from the values", async () => {
    const measurement = measureScene(await barScene(THREE, { errorBar: 5 }));
    expect(worstMiss(measurement, THREE)).toBeLessThan(0.3);
    for (const { value, errorBar } of pointsOf(measurement)) {
      expect(errorBar![0]).toBeCloseTo(value - 5, 0);
      expect(errorBar![1]).toBeCloseTo(value + 5, 0);
    }
  });

  test("a cap that shuts in the space over a low bar is not its end", async () => {
    const values = { Oats: [70, 62, 81, 55, 66], Rye: [20, 31, 14, 26, 35], Maize: [64, 77, 58, 72, 80] };
    const { pitch, rowAt, pixelOf } = geometryOf(5);
    const caps = values.Rye.map((value, row) => {
      const [x, y] = [rowAt(row), pixelOf(value + 6)];
      return `<path d="M${x - pitch / 8} ${y}h${pitch / 4}" stroke="#bbb" stroke-width="2"/>
        <path d="M${x} ${pixelOf(value)}V${y}m-9 0h18" fill="none" stroke="#000" stroke-width="2"/>`;
    });
    const style = { ...INKED, fills: ["#777777", "#ffffff", "#333333"], over: caps.join("") };
    expect(worstMiss(measureScene(await barScene(values, style)), values)).toBeLessThan(0.4);
  });

  test("a cap as wide as a hatched bar is not its end", async () => {
    const values = { Oats: [70, 62, 81, 55, 66], Rye: [20, 31, 14, 26, 35], Maize: [64, 77, 58, 72, 80] };
    const { pitch, rowAt, pixelOf } = geometryOf(5);
    const caps = values.Rye.map(
      (value, row) => `M${rowAt(row)} ${pixelOf(value)}V${pixelOf(value + 6)}m${-pitch / 8} 0h${pitch / 4}`,
    );
    const over = `<path d="${caps.join("")}" fill="none" stroke="#000" stroke-width="1.5"/>`;
    const style = { ...INKED, fills: ["#777777", "hatch", "#333333"], over };
    expect(worstMiss(measureScene(await barScene(values, style)), values)).toBeLessThan(0.4);
  });

  test("bars keep their seats round a series that is too small to show", async () => {
    const values = { Oats: many(9), Rye: many(9).map(() => null), Maize: many(9).reverse() };
    expect(worstMiss(measureScene(await barScene(values, { share: 0.8 })), values)).toBeLessThan(0.35);
  });

  test("a bar is read though the plot's box cuts through it", async () => {
    const scene = await barScene(THREE);
    scene.plot = { ...scene.plot, right: geometryOf(4).rowAt(3) + 25 };
    expect(worstMiss(measureScene(scene), THREE)).toBeLessThan(0.35);
  });

  test("a bar that runs on past the plot's box is in doubt", async () => {
    const scene = await barScene(ONE);
    scene.plot = { ...scene.plot, top: geometryOf(6).pixelOf(80) };
    expect(pointsOf(measureScene(scene)).filter(({ value, doubts }) => !doubts && value > 61)).toEqual([]);
  });

  test("a label or a name that may be misspelt puts just its cells in doubt", async () => {
    const scene = await barScene(THREE);
    scene.axes.bottom!.ticks[1]!.isUnsure = true;
    scene.legend[2]!.isUnsure = true;
    const trusted = measureScene(scene).table.series.map(({ points }) =>
      points.flatMap(({ x, doubts }) => (doubts ? [] : x)),
    );
    expect(trusted).toEqual([["r0", "r2", "r3"], ["r0", "r2", "r3"], []]);
  });

  test("bars of one pattern each are no stacks", async () => {
    const values = { Oats: [61, null, null], Rye: [null, 44, null], Maize: [null, null, 80] };
    const scene = await barScene(values, { ...INKED, stacked: true, fills: ["hatch", "#777777", "dots"] });
    expect(worstMiss(measureScene(scene), values)).toBeLessThan(0.5);
  });

  test("stacks may stand in groups", async () => {
    const values = { Oats: [21, 30, 13], Rye: [18, 33, 42], Cod: [33, 9, 29], Eel: [12, 40, 25] };
    const { rowAt, pixelOf } = geometryOf(3);
    const stacks = Object.values(values).flatMap((series, index, all) =>
      series.map((value, row) => {
        const top = pixelOf(value + (index % 2 ? all[index - 1]![row]! : 0));
        return `<rect x="${rowAt(row) + (index < 2 ? -50 : 0)}" y="${top}" width="50" height="${4 * value}" fill="${FILLS[index]}"/>`;
      }),
    );
    const measurement = measureScene(await sceneAround(stacks.join(""), values, {}));
    expect(worstMiss(measurement, values)).toBeLessThan(0.2);
    expect(pointsOf(measurement).filter(({ doubts }) => doubts)).toEqual([]);
  });

  test.each([
    ["ranges", [20, 35, 10, 50, 28], [55, 70, 42, 90, 61]],
    ["a waterfall", [0, 50, 62, 48, 0], [50, 70, 70, 62, 48]],
  ])("floating bars are not trusted: %s", async (_, lows, highs) => {
    const { rowAt, pixelOf } = geometryOf(5);
    const bars = highs.map(
      (high, row) =>
        `<rect x="${rowAt(row) - 35}" y="${pixelOf(high)}" width="70" height="${4 * (high - lows[row]!)}" fill="${FILLS[0]}"/>`,
    );
    const measurement = measureScene(await sceneAround(bars.join(""), { Value: highs }, {}));
    expect(pointsOf(measurement).filter(({ doubts }) => !doubts)).toEqual([]);
  });

  test.each([false, true])(
    "a series nearly the colour of the ground is right or in doubt, stacked: %s",
    async (stacked) => {
      for (const fills of [
        ["#2b6ca3", "#f7f7f7", "#4d9f52"],
        ["#2b6ca3", "#4d9f52", "#f4f4f0"],
      ]) {
        const { table } = measureScene(await barScene(THREE, { stacked, fills }));
        for (const { name, points } of table.series) {
          for (const { slot, value } of points.filter(({ doubts }) => !doubts))
            expect(Math.abs(value - THREE[name as keyof typeof THREE][slot]!)).toBeLessThan(0.5);
        }
      }
    },
  );

  test("a shadow is no series", async () => {
    const { pitch, rowAt, pixelOf } = geometryOf(ONE.Value.length);
    const shadows = ONE.Value.map(
      (value, row) =>
        `<path d="M${rowAt(row) - 0.375 * pitch + 7} ${pixelOf(value)}v-7h${0.75 * pitch}V${pixelOf(0)}h-7V${pixelOf(value)}z" fill="#999"/>`,
    );
    expect(worstMiss(measureScene(await barScene(ONE, { over: shadows.join("") })), ONE)).toBeLessThan(0.35);
  });

  test("rows with no printed label take theirs from the scale", async () => {
    const { table } = measureScene(await barScene({ Value: many(12) }, { years: true }));
    expect(table.series[0]!.points.map(({ x }) => x)).toEqual(many(12).map((_, row) => `${1990 + row}`));
  });

  test("the legend names the rows when the axis does not", async () => {
    const scene = await barScene({ Oats: [21], Rye: [64], Maize: [40] });
    delete scene.axes.bottom;
    expect(pointsOf(measureScene(scene)).map(({ x, value }) => [x, Math.round(value)])).toEqual([
      ["Oats", 21],
      ["Rye", 64],
      ["Maize", 40],
    ]);
  });

  test("bars are seen through a translucent legend", async () => {
    const values = { Oats: [20, 35, 50, 81.5], Rye: [30, 45, 88, 77.2] };
    const measurement = measureScene(await barScene(values, { legend: "over the marks" }));
    expect(worstMiss(measurement, values)).toBeLessThan(0.6);
    expect(measurement.table.series[0]!.points.map(({ doubts }) => doubts)).toEqual([
      undefined,
      undefined,
      undefined,
      ["mark-hidden"],
    ]);
  });

  test("a line over bars is read against the second axis", async () => {
    const heights = [70, 30, 55, 20, 85, 50];
    const { rowAt, pixelOf } = geometryOf(heights.length);
    const path = heights.map((height, row) => [rowAt(row), pixelOf(height)]).join("L");
    const scene = await barScene(ONE, { over: `<path d="M${path}" fill="none" stroke="#d62728" stroke-width="2"/>` });
    const { scale, ...left } = scene.axes.left!;
    scene.axes.right = {
      ...left,
      side: "right",
      scale: { ...scale!, slope: scale!.slope / 10, offset: scale!.offset / 10 },
    };
    const [bars, line] = measureScene(scene).table.series;
    expect([bars!.mark, bars!.axis, line!.mark, line!.axis]).toEqual(["bar", 0, "line", 1]);
    expect(bars!.points.map(({ value }) => value)).toEqual(ONE.Value.map((value) => expect.closeTo(value, 0)));
    expect(line!.points.map(({ value }) => value)).toEqual(heights.map((height) => expect.closeTo(height / 10, 1)));
  });
});
