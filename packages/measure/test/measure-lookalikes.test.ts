import { expect, test } from "vitest";
import { measurePicture, near, readScene } from "./support/reading.ts";
import { bars, COLOURS, columnPlaces, draw, levelAxis, PLOT, text, uprightAxis } from "./support/svg-chart.ts";

const TENS = ["0", "20", "40", "60", "80"];
const heightOf = (value) => (value * (PLOT.bottom - PLOT.top)) / 80;
const dot = ([x, y], colour = COLOURS[0]) => `<circle cx="${x}" cy="${y}" r="5" fill="${colour}"/>`;
const stroke = (points, colour) => `<path d="M${points.join("L")}" fill="none" stroke="${colour}" stroke-width="3"/>`;

test("points that each have a name are no legend, and name no series", async () => {
  const towns = {
    Oslo: [150, 18],
    Lima: [215, 61],
    Cairo: [300, 33],
    Quito: [365, 70],
    Perth: [420, 12],
    Hanoi: [480, 47],
  };
  const marks = Object.entries(towns).map(([name, [x, value]]) => {
    const y = PLOT.bottom - heightOf(value);
    return dot([x, y]) + text(x + 10, y, name, { anchor: "start" });
  });
  const { table } = await measurePicture(
    await draw([...marks, uprightAxis(TENS), levelAxis(["1", "2", "3", "4", "5"])]),
  );
  expect(table.series.map(({ named, points }) => [named, points.map(({ value }) => value)])).toEqual([
    [false, Object.values(towns).map(([, value]) => near(value, 0.5))],
  ]);
});

test("markers between doses that start from 0 are kept, with their x in doubt", async () => {
  const [zero, first, second] = columnPlaces(5);
  const truth = [
    [0, 72],
    [0.3, 60],
    [1, 52],
    [3, 31],
    [10, 26],
    [30, 13],
    [100, 9],
  ];
  const points = truth.map(([dose, value]) => [
    dose === 0 ? zero : first + (second - first) * (Math.log10(dose) + 1),
    PLOT.bottom - heightOf(value),
  ]);
  const axes = [uprightAxis(TENS), levelAxis(["0", "0.1", "1", "10", "100"])];
  const { table } = await measurePicture(
    await draw([stroke(points, COLOURS[0]), ...points.map((point) => dot(point)), ...axes]),
  );
  const read = table.series[0].points;
  expect(read.map(({ x, value }) => [Number(x), value])).toEqual(
    truth.map(([dose, value]) => [dose, near(value, 0.6)]),
  );
  expect(read.filter(({ doubts }) => doubts?.includes("x-axis")).map(({ x }) => x)).toEqual(["0.3", "3", "30"]);
});

test("tenths whose points were lost are told by the 1 that ends them", async () => {
  const parts = [
    bars([120, 250, 80]),
    uprightAxis(["0", "2", "4", "6", "8", "1"]),
    levelAxis(["Oslo", "Lima", "Cairo"]),
  ];
  const { table } = await measurePicture(await draw(parts));
  expect(table.series[0].points.map(({ value }) => value)).toEqual(
    [120, 250, 80].map((height) => near(height / 300, 0.005)),
  );
});

test("a short title close under the middle number is not part of it", async () => {
  const parts = [bars([120, 250, 80, 190, 60]), uprightAxis(TENS), levelAxis(["0", "90", "180\nphi", "270", "360"])];
  const { axes } = await readScene(await draw(parts));
  expect(axes.bottom.ticks.map(({ label }) => label)).toEqual(["0", "90", "180", "270", "360"]);
});

test("a line along the tops of wide bars leaves each of them whole", async () => {
  const [sales, plans] = [
    [52, 44, 50, 61],
    [53, 43, 54, 59],
  ];
  const xs = columnPlaces(4);
  const wide = xs.map(
    (x, i) =>
      `<rect x="${x - 48}" y="${PLOT.bottom - heightOf(sales[i])}" width="96" height="${heightOf(sales[i])}" fill="${COLOURS[0]}"/>`,
  );
  const legend = [
    `<rect x="590" y="93" width="14" height="14" fill="${COLOURS[0]}"/>`,
    text(622, 100, "Sales", { anchor: "start" }),
    stroke(
      [
        [580, 125],
        [614, 125],
      ],
      COLOURS[1],
    ),
    text(622, 125, "Plan", { anchor: "start" }),
  ];
  const line = stroke(
    xs.map((x, i) => [x, PLOT.bottom - heightOf(plans[i])]),
    COLOURS[1],
  );
  const axes = [uprightAxis(TENS), levelAxis(["North", "East", "South", "West"])];
  const { table } = await measurePicture(await draw([...wide, line, ...legend, ...axes]));
  expect(table.series.map(({ name, mark, points }) => [name, mark, points.map(({ value }) => value)])).toEqual([
    ["Sales", "bar", sales.map((value) => near(value, 0.8))],
    ["Plan", "line", plans.map((value) => near(value, 0.8))],
  ]);
});
