import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { barChart, RAINFALL } from "../../../test/support/charts.ts";
import { drawOverlay, measureScene } from "../src/index.ts";
import { barScene, geometryOf, PLOT, pointsOf, sceneAround, worstMiss } from "./support/filled-chart.ts";
import { randomFrom } from "./support/line-chart.ts";
import { measurePicture } from "./support/reading.ts";

const ONE = { Value: [12.34, 87.61, 45.18, 70.02, 33.85] };
const TWO = { Oats: [21.4, 30.2, 12.9, 8.3, 44], Rye: [17.7, 35.2, 41.6, 25, 51] };
const { rowAt, pixelOf } = geometryOf(5);
const doubtsOf = (measurement) => pointsOf(measurement).map(({ doubts }) => doubts?.join());

describe("printed values", () => {
  test("win over the measured ones", async () => {
    const points = pointsOf(measureScene(await barScene(ONE, { print: String })));
    expect(points).toMatchObject(ONE.Value.map((value) => ({ value, source: "printed", error: 0.005 })));
  });

  test("are found inside stacked segments", async () => {
    const measurement = measureScene(await barScene(TWO, { stacked: true, print: String }));
    expect(worstMiss(measurement, TWO)).toBe(0);
  });

  test("that disagree with the bar are kept with it, in doubt", async () => {
    const measurement = measureScene(
      await barScene(ONE, { print: (value, row) => (row === 2 ? "65.18" : `${value}`) }),
    );
    expect(pointsOf(measurement)[2]).toMatchObject({ value: 65.18, measured: expect.closeTo(45.18, 0) });
    expect(doubtsOf(measurement).map(Boolean)).toEqual([false, false, true, false, false]);
  });

  test("that are all ten times the axis's win, in doubt", async () => {
    const points = pointsOf(measureScene(await barScene(ONE, { print: (value) => (10 * value).toFixed(1) })));
    expect(points).toMatchObject(
      ONE.Value.map((value) => ({
        value: expect.closeTo(10 * value),
        measured: expect.closeTo(value, 0),
        doubts: expect.arrayContaining(["print-disagrees"]),
      })),
    );
  });

  test("get back a decimal point that was lost in reading", async () => {
    const measurement = measureScene(await barScene(ONE, { print: (value, row) => (row === 1 ? "8761" : `${value}`) }));
    expect(worstMiss(measurement, ONE)).toBe(0);
  });

  test.each([false, true])("stand in for a value axis (horizontal: %s)", async (horizontal) => {
    const print = (value, row) => (row === 3 ? "50.02%" : `${value}%`);
    const measurement = measureScene(await barScene(ONE, { horizontal, noValueAxis: true, print }));
    expect(worstMiss(measurement, { Value: ONE.Value.with(3, 50.02) })).toBe(0);
    expect(doubtsOf(measurement).map(Boolean)).toEqual([false, false, false, true, false]);
    expect(measurement.unit).toBe("%");
  });
});

describe("doubt", () => {
  test("falls on every cell when the axis is doubtful", async () => {
    const scene = await barScene(ONE);
    scene.axes.left!.isDoubtful = true;
    expect(new Set(doubtsOf(measureScene(scene)))).toEqual(new Set(["value-axis"]));
  });

  test("falls on every cell of a stack when a legend entry has no marks", async () => {
    const measurement = measureScene(
      await barScene({ ...TWO, Maize: [null, null, null, null, null] }, { stacked: true }),
    );
    expect(new Set(doubtsOf(measurement))).toEqual(new Set(["stacking,missing-series"]));
  });

  test("falls on series that have no name", async () => {
    const measurement = measureScene(await barScene(TWO, { legend: false }));
    expect(measurement.table.series.map(({ named }) => named)).toEqual([false, false]);
    expect(new Set(doubtsOf(measurement))).toEqual(new Set(["unnamed-series"]));
  });

  test("falls on bars that stand in front of each other", async () => {
    const bar = (row, width, value, fill) =>
      `<rect x="${rowAt(row) - width / 2}" y="${pixelOf(value)}" width="${width}" height="${4 * value}" fill="${fill}"/>`;
    const marks = TWO.Oats.map((value, row) => bar(row, 70, value + 20, "#2b6ca3") + bar(row, 40, value, "#e8862e"));
    const doubts = doubtsOf(measureScene(await sceneAround(marks.join(""), TWO, {})));
    expect(doubts).toContain("stacking");
    expect(doubts).not.toContain(undefined);
  });

  test("falls on the bar beside ink that nothing explains", async () => {
    const over = `<rect x="${rowAt(0) - 30}" y="${pixelOf(12.34) - 24}" width="60" height="16" fill="#333"/>`;
    expect(doubtsOf(measureScene(await barScene(ONE, { over }))).map(Boolean)).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
  });
});

describe("what cannot be read", () => {
  const random = randomFrom(7);
  const tiles = Array.from({ length: 40 }, (_, index) => {
    const heat = Math.round(255 * random());
    return `<rect x="${PLOT.left + 112 * (index % 5)}" y="${PLOT.top + 50 * Math.floor(index / 5)}" width="112" height="50" fill="rgb(${heat},60,${255 - heat})"/>`;
  });
  const blocks = ONE.Value.map((value, row) => {
    const [x, y] = [rowAt(row) - 30, pixelOf(value)];
    return `<rect x="${x}" y="${y}" width="50" height="${PLOT.bottom - y}" fill="#2b6ca3"/><path d="M${x} ${y}l18 -14h50l-18 14z" fill="#6fa3cf"/>
      <path d="M${x + 50} ${y}l18 -14V${PLOT.bottom - 14}l-18 14z" fill="#173f61"/>`;
  });

  test.each([
    ["a heat map", tiles.join(""), "heatmap"],
    ["bars in 3D", blocks.join(""), "bars"],
    ["empty axes", "", "lines"],
  ])("%s is unread, and keeps its frame", async (_, marks, look) => {
    const { unread, table, frame } = measureScene(await sceneAround(marks, ONE, { look }));
    expect(unread).toBeTruthy();
    expect(table.series).toEqual([]);
    expect(frame!.stations.map(({ x }) => x)).toEqual(["r0", "r1", "r2", "r3", "r4"]);
  });

  test("bars with neither an axis nor printed values are unread", async () => {
    expect(measureScene(await barScene(ONE, { noValueAxis: true })).unread).toMatch(/value axis/);
  });

  test.each([
    [1, 1],
    [10000, 20],
    [300, 200],
  ])("noise of %d by %d pixels is no chart", async (width, height) => {
    const rgb = Uint8Array.from({ length: 3 * width * height }, () => 256 * random());
    expect((await measurePicture({ width, height, rgb })).unread).toMatch(/no chart/);
  });
});

test("the frame offers each bar's end as a candidate", async () => {
  const { frame } = measureScene(await barScene(ONE));
  for (const [row, value] of ONE.Value.entries())
    expect(frame!.stations[row]!.candidates).toContainEqual(expect.closeTo(pixelOf(value), 0));
});

test("a picture becomes a table with its title, and can be drawn over", async () => {
  const { data, info } = await sharp(await barChart())
    .raw()
    .toBuffer({ resolveWithObject: true });
  const raster = { width: info.width, height: info.height, rgb: data };
  const measurement = await measurePicture(raster);
  expect(worstMiss(measurement, RAINFALL.series)).toBeLessThan(1.5);
  expect(measurement.table.series[0]!.points.map(({ x }) => x)).toEqual(RAINFALL.rows);
  expect(measurement.title).toBe(RAINFALL.title);
  const overlay = await sharp(await drawOverlay(raster, measurement))
    .resize(info.width)
    .removeAlpha()
    .raw()
    .toBuffer();
  const [x, y] = pointsOf(measurement)[0]!.at.map(Math.floor);
  expect(overlay[3 * (y! * info.width + x!)]).toBeGreaterThan(200);
});
