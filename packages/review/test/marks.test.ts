import { expect, test } from "vitest";
import { afterAxisReset, guidesOf, labelAt, markFor, placeMark, seriesColours } from "../src/index.ts";
import { reading, SCALE } from "./support.ts";

const PLAIN = reading("r", ["A", "B"], { one: [100, 200], two: [60, 80] });
const spot = (rowIndex, columnIndex) => ({ rowIndex, columnIndex });
const values = (placed) => placed.map(({ columnIndex, value }) => [columnIndex, value]);
const withMarks = (pixel, axes) => ({
  ...PLAIN,
  axes: { ...PLAIN.axes, ...axes },
  cells: PLAIN.cells.map((cell) => ({ ...cell, at: pixel(cell) })),
});

test("a mark's place gives its value to the digits that it can tell, and the reverse", () => {
  expect(placeMark(PLAIN, spot(0, 1), [100, 338.27])).toEqual([
    { ...spot(0, 1), at: [100, 338.27], value: 123.5, error: 1.4 },
  ]);
  expect(markFor(PLAIN, spot(1, 0), 300)).toEqual([200, 250]);
});

test("moving the seam of a stack changes the segments on both sides", () => {
  const stacked = withMarks(({ at: [x, y], rowIndex, columnIndex }) => [x, y - columnIndex * 50 * (rowIndex + 1)]);
  expect(values(placeMark(stacked, spot(0, 0), [100, 345]))).toEqual([
    [0, 110],
    [1, 50],
  ]);
  expect(values(placeMark(stacked, spot(0, 1), [100, 300]))).toEqual([[1, 100]]);
});

test("a series is read against its own axis, on a sideways log chart too", () => {
  const log = { log: true, offset: 0, slope: 0.01 };
  const pixel = ({ at: [x, y], value, columnIndex }) => [columnIndex ? 100 * Math.log10(value) : y, x];
  const chart = withMarks(pixel, { horizontal: true, valueScales: [SCALE, log] });
  expect(values(placeMark(chart, spot(0, 1), [300, 100]))).toEqual([[1, 1000]]);
  expect(markFor(chart, spot(0, 1), -5)).toBeUndefined();
});

test("guides and new labels follow the scales", () => {
  const chart = { ...PLAIN, axes: { ...PLAIN.axes, xScale: { log: true, offset: -1, slope: 0.008 } } };
  expect(
    guidesOf(chart)
      .guides.map(({ label }) => label)
      .join(" "),
  ).toBe("0 100 200 300 400 500 600 700 800 0.1 1 10 100 1000");
  expect(guidesOf(chart).guides[2]).toMatchObject({ from: [0, 300], to: [500, 300] });
  expect(labelAt(chart, [250, 0])).toBe("10");
});

test("a series takes the colour of its bars, unless two have the same", () => {
  const painted = (inks) => {
    const data = new Uint8Array(500 * 400 * 3).fill(255);
    for (const { at, columnIndex } of PLAIN.cells)
      for (let y = at[1]; y < at[1] + 10; y++) data.set(inks[columnIndex], 3 * (y * 500 + at[0]));
    return seriesColours(PLAIN, { width: 500, height: 400, data });
  };
  const [red, blue] = [Uint8Array.of(200, 0, 0), Uint8Array.of(0, 0, 200)];
  expect(painted([red, blue])).toEqual(["rgb(200,0,0)", "rgb(0,0,200)"]);
  expect(painted([red, red])).toEqual(seriesColours(PLAIN));
});

test("two ticks give a scale even where nothing can be measured, and the old values lose their trust", () => {
  const ticks = [
    { at: [0, 300], value: 1 },
    { at: [9, 100], value: 100 },
  ];
  const unread = { ...PLAIN, id: "again", stop: "unread", cells: [], axes: undefined };
  const chart = afterAxisReset(PLAIN, unread, { y: { kind: "log", ticks } });
  expect(chart.cells.map(({ value, trusted }) => [value, trusted])).toEqual(
    PLAIN.cells.map(({ value }) => [value, false]),
  );
  expect(values(placeMark(chart, spot(0, 0), [100, 200]))).toEqual([[0, 10]]);
});
