import { expect, test } from "vitest";
import { measurePicture, near } from "./support/reading.ts";
import { COLOURS, columnPlaces, draw, levelAxis, PLOT, text, uprightAxis } from "./support/svg-chart.ts";

const PERCENT = uprightAxis(["0", "20", "40", "60", "80", "100"]);
const yOf = (value) => PLOT.bottom - 3 * value;
const stroke = (path, colour = "#111", width = 1.5) =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}"/>`;

test("a box gives its five numbers", async () => {
  const boxes = [
    [10, 25, 38, 52, 75],
    [22, 44, 61, 70, 92],
    [5, 18, 24, 41, 60],
  ];
  const drawn = columnPlaces(3).map((x, index) => {
    const [min, q1, median, q3, max] = boxes[index].map(yOf);
    const body = `<rect x="${x - 35}" y="${q3}" width="70" height="${q1 - q3}" fill="#a9c9e8" stroke="#111" stroke-width="1.5"/>`;
    return body + stroke(`M${x - 35} ${median}h70M${x} ${q1}V${min}m-16 0h32M${x} ${q3}V${max}m-16 0h32`);
  });
  const { table } = await measurePicture(await draw([PERCENT, levelAxis(["Low", "Middle", "High"]), ...drawn]));
  expect(table.series.map(({ mark }) => mark)).toEqual(["box"]);
  const numberAt = (row, wanted) =>
    table.series[0].points.find(({ x, statistic }) => x === row && statistic === wanted)?.value;
  expect(
    ["Low", "Middle", "High"].map((row) => ["min", "q1", "median", "q3", "max"].map((each) => numberAt(row, each))),
  ).toEqual(boxes.map((box) => box.map((value) => near(value, 0.6))));
});

test("a survival curve gives the level after each drop", async () => {
  const levels = [100, 90, 78, 70, 55, 43, 30];
  const [start] = columnPlaces(5);
  const path = levels.map((level, index) => `${index ? "V" : `M${start} `}${yOf(level)}h50`).join("");
  const { table } = await measurePicture(
    await draw([PERCENT, levelAxis(["0", "9", "18", "27", "36"]), stroke(path, COLOURS[0], 2)]),
  );
  const [{ mark, points }] = table.series;
  expect(mark).toBe("step");
  expect(points.slice(0, -1).map(({ xValue, value }) => [xValue, value])).toEqual(
    levels.map((level, index) => [near(5 * index, 0.35), near(level, 0.5)]),
  );
});

test.each([0.5, 0.75, 0.9, 1.2])("a line that slopes by %f is no staircase", async (slope) => {
  const values = [0, 1, 2, 1, 0].map((step) => 15 + 30 * slope * step);
  const path = columnPlaces(5).map((x, index) => `${index ? "L" : "M"}${x} ${yOf(values[index])}`);
  const { table } = await measurePicture(
    await draw([PERCENT, levelAxis(["1984", "1985", "1986", "1987", "1988"]), stroke(path.join(""), COLOURS[0], 2)]),
  );
  expect(table.series.map(({ mark, points }) => [mark, points.map(({ value }) => value)])).toEqual([
    ["line", values.map((value) => near(value, 0.6))],
  ]);
});

test("a forest plot gives each study's printed estimate and interval", async () => {
  const studies = [
    ["Harbour 2004", 1.2, 0.4, 2],
    ["Meadow 2009", -0.5, -1.7, 0.7],
    ["Orchard 2013", 2.1, 1.1, 3.1],
    ["Quarry 2018", 0.3, -0.9, 1.5],
    ["Ridge 2020", -1.4, -2.6, -0.2],
  ];
  const xOf = (value) => 360 + 38 * value;
  const rows = studies.map(([name, value, low, high], index) => {
    const y = 120 + 40 * index;
    const printed = `${value.toFixed(2)} [${low.toFixed(2)}, ${high.toFixed(2)}]`;
    const square = `<rect x="${xOf(value) - 6}" y="${y - 6}" width="12" height="12" fill="${COLOURS[0]}"/>`;
    const words = text(30, y, name, { anchor: "start" }) + text(700, y, printed, { anchor: "end" });
    return words + stroke(`M${xOf(low)} ${y}H${xOf(high)}`) + square;
  });
  const ticks = [-4, -2, 0, 2, 4].map((value) => stroke(`M${xOf(value)} 320v6`) + text(xOf(value), 340, value));
  const { kind, table } = await measurePicture(
    await draw([...rows, ...ticks, stroke(`M${xOf(-4)} 320H${xOf(4)}M${xOf(0)} 320V95`)]),
  );
  expect(kind).toBe("forest");
  expect(table.series[0].points.map(({ x, value, errorBar }) => [x, value, ...errorBar])).toEqual(studies);
});
