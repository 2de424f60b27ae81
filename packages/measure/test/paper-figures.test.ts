import { expect, test } from "vitest";
import { measurePicture } from "./support/reading.ts";
import {
  bars,
  COLOURS,
  columnPlaces,
  draw,
  levelAxis,
  PLOT,
  rowPlaces,
  text,
  uprightAxis,
} from "./support/svg-chart.ts";

const ORGANS = ["Liver", "Kidney", "Spleen", "Heart"];
const VALUES = [62, 35, 81, 47];
const XS = columnPlaces(4);
const AXIS = uprightAxis(["0", "25", "50", "75", "100"]);
const FLOOR = `<path d="M${PLOT.left} ${PLOT.bottom}H${PLOT.right}" stroke="#000"/>`;
const yOf = (value) => PLOT.bottom - 3 * value;
const barsOf = (values) => bars(values.map((value) => 3 * value));

async function seriesOf(parts) {
  const { table, unread } = await measurePicture(await draw(parts));
  expect(unread).toBeUndefined();
  return table.series;
}

const rowsOf = ({ points }) => points.map(({ x, value }) => [x, Math.round(value)]);
const zip = (labels, values) => labels.map((label, i) => [label, values[i]]);

function rect(left, top, right, bottom, fill) {
  return `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" fill="${fill}" stroke="#000"/>`;
}

function line(xs, values, colour) {
  const markers = xs.map(
    (x, i) => `<rect x="${x - 5}" y="${yOf(values[i]) - 5}" width="10" height="10" fill="${colour}"/>`,
  );
  const path = xs.map((x, i) => `${x} ${yOf(values[i])}`).join("L");
  return `<path d="M${path}" fill="none" stroke="${colour}" stroke-width="2.5"/>${markers.join("")}`;
}

function key(row, name, colour, isLine = false) {
  const y = 150 + 26 * row;
  const stroke = `<path d="M600 ${y}h34" stroke="${colour}" stroke-width="2.5"/>${rect(612, y - 5, 622, y + 5, colour)}`;
  return (isLine ? stroke : rect(600, y - 6, 634, y + 6, colour)) + text(642, y, name, { anchor: "start" });
}

test.each([
  ["above them", XS.map((x, i) => text(x, yOf(VALUES[i]) - 14, ORGANS[i]))],
  ["in two rows by turns", XS.map((x, i) => text(x, PLOT.bottom + 18 + 19 * (i % 2), ORGANS[i]))],
])("bars take names that stand %s", async (_, names) => {
  const [series] = await seriesOf([AXIS, FLOOR, barsOf(VALUES), ...names]);
  expect(rowsOf(series)).toEqual(zip(ORGANS, VALUES));
});

test("bars that hang from 0 take the names over the axis", async () => {
  const hanging = XS.map((x, i) => rect(x - 26, PLOT.top, x + 26, PLOT.top + 3 * VALUES[i], COLOURS[0]));
  const names = XS.map((x, i) => text(x, PLOT.top - 16, ORGANS[i]));
  const roof = `<path d="M${PLOT.left} ${PLOT.top}H${PLOT.right}" stroke="#000"/>`;
  const [series] = await seriesOf([uprightAxis(["−100", "−75", "−50", "−25", "0"]), roof, ...hanging, ...names]);
  expect(rowsOf(series)).toEqual(
    zip(
      ORGANS,
      VALUES.map((value) => -value),
    ),
  );
});

test.each([[["2h", "4h", "8h", "1d", "2d", "3d"]], [["17", "18", "19", "20", "21", "22", "X", "Y"]]])(
  "labels that fit a scale only in part stand as printed: %s",
  async (labels) => {
    const [series] = await seriesOf([
      AXIS,
      levelAxis(labels),
      barsOf(labels.map((_, i) => 20 + 9 * i)).replaceAll('"52"', '"40"'),
    ]);
    expect(series.points.map(({ x }) => x)).toEqual(labels);
  },
);

test("weeks are counted between their labels, and start again", async () => {
  const weeks = Array.from({ length: 20 }, (_, i) => String(((42 + i) % 52) + 1));
  const thin = columnPlaces(20).map((x, i) => rect(x - 7, yOf(20 + ((i * 37) % 70)), x + 7, PLOT.bottom, COLOURS[0]));
  const [series] = await seriesOf([AXIS, levelAxis(weeks.map((week, i) => (i % 2 ? week : ""))), ...thin]);
  expect(series.points.map(({ x }) => x)).toEqual(weeks);
});

test("both halves of a population pyramid are positive", async () => {
  const middle = (PLOT.left + PLOT.right) / 2;
  const ages = ["0-19", "20-39", "40-59", "60-79"];
  const ticks = [-100, -75, -50, -25, 0, 25, 50, 75, 100].map((value) => {
    const x = middle + 2.25 * value;
    return `<path d="M${x} ${PLOT.bottom}v6" stroke="#000"/>${text(x, PLOT.bottom + 18, Math.abs(value))}`;
  });
  const rows = ages.flatMap((age, i) => {
    const y = PLOT.top + 37 + 75 * i;
    return [
      text(PLOT.left - 10, y, age, { anchor: "end" }),
      rect(middle - 2.25 * VALUES[i], y - 24, middle, y + 24, COLOURS[0]),
      rect(middle, y - 24, middle + 2.25 * (VALUES[i] + 8), y + 24, COLOURS[1]),
    ];
  });
  const series = await seriesOf([FLOOR, ...ticks, ...rows, key(0, "Men", COLOURS[0]), key(1, "Women", COLOURS[1])]);
  expect(Object.fromEntries(series.map((each) => [each.name, rowsOf(each)]))).toEqual({
    Men: zip(ages, VALUES),
    Women: zip(
      ages,
      VALUES.map((value) => value + 8),
    ),
  });
});

test("a gradient behind the bars is no mark", async () => {
  const shade = `<linearGradient id="g" x2="0" y2="1"><stop stop-color="#fff"/><stop offset="1" stop-color="#8c8"/></linearGradient>`;
  const panel = rect(PLOT.left, PLOT.top, PLOT.right, PLOT.bottom, "url(#g)");
  const series = await seriesOf([shade, panel, AXIS, levelAxis(ORGANS), barsOf(VALUES)]);
  expect(series.map(rowsOf)).toEqual([zip(ORGANS, VALUES)]);
});

test("the space that a black line shuts in between bars is no bar", async () => {
  const rates = [44, 52, 60, 30];
  const grey = XS.map((x, i) => rect(x - 26, yOf(VALUES[i]), x + 26, PLOT.bottom, "#bbb"));
  const legend = [key(0, "Cases", "#bbb"), key(1, "Rate", "#000", true)];
  const series = await seriesOf([AXIS, levelAxis(ORGANS), ...grey, line(XS, rates, "#000"), ...legend]);
  expect(series.map((each) => [each.name, rowsOf(each)])).toEqual([
    ["Cases", zip(ORGANS, VALUES)],
    ["Rate", zip(ORGANS, rates)],
  ]);
});

test("ratios on a log axis stand on 1", async () => {
  const one = rowPlaces(5)[2];
  const ratios = [8, 0.2, 30, 0.05];
  const marks = XS.map((x, i) => {
    const y = one - 75 * Math.log10(ratios[i]);
    return rect(x - 26, Math.min(y, one), x + 26, Math.max(y, one), COLOURS[0]);
  });
  const [{ points }] = await seriesOf([uprightAxis(["0.01", "0.1", "1", "10", "100"]), levelAxis(ORGANS), ...marks]);
  expect(points.map(({ value }, i) => value / ratios[i])).toEqual(ratios.map(() => expect.closeTo(1, 1)));
});

test("bars of one colour each, with labels and a legend, are one series", async () => {
  const fills = [...COLOURS, "#eec"];
  const marks = XS.map((x, i) => rect(x - 26, yOf(VALUES[i]), x + 26, PLOT.bottom, fills[i]));
  const series = await seriesOf([
    AXIS,
    levelAxis(ORGANS),
    ...marks,
    ...ORGANS.map((name, i) => key(i, name, fills[i])),
  ]);
  expect(series.map(rowsOf)).toEqual([zip(ORGANS, VALUES)]);
});

test("lines that are set aside from their labels are read at their markers, and named by the colour of a word", async () => {
  const other = [20, 70, 15, 75];
  const names = ["Control", "Treated"].map((name, i) => text(160, 80 + 22 * i, name, { fill: COLOURS[i] }));
  const lines = [VALUES, other].map((values, i) =>
    line(
      XS.map((x) => x + 20 * i - 10),
      values,
      COLOURS[i],
    ),
  );
  const series = await seriesOf([AXIS, levelAxis(ORGANS), ...lines, ...names]);
  expect(Object.fromEntries(series.map((each) => [each.name, rowsOf(each)]))).toEqual({
    Control: zip(ORGANS, VALUES),
    Treated: zip(ORGANS, other),
  });
});

test("a bar that goes on past a break in the axis is doubted", async () => {
  const rest = `<rect x="${XS[2] - 26}" y="12" width="52" height="${PLOT.top - 20}" fill="${COLOURS[0]}"/>`;
  const [{ points }] = await seriesOf([AXIS, levelAxis(ORGANS), barsOf([62, 35, 100, 47]), rest]);
  expect(points[2].doubts).toBeDefined();
});
