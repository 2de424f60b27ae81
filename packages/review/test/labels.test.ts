// Corrections keep series, dates, error bars and the two kinds of trust right.
import { resultSchema, tableOf, toCsv, upgraded } from "@unchart/table";
import { expect, test } from "vitest";
import { errorBarPath, labelAt, standingOf } from "../src/index.ts";
import { described, logOf, reading, SCALE } from "./support.ts";

const MONTHS = ["Jan-12", "Feb-12", "Mar-12"];
const VALUES = { Kenya: [100, 200, 300], "Series 2": [400, 500, 600] };
const CHART = described(
  reading("first", MONTHS, VALUES, { unit: "$" }),
  ({ rowIndex, columnIndex, value }) => ({
    xDate: `2012-0${rowIndex + 1}`,
    errorBar: [value, value + 20],
    doubtCodes: columnIndex === 0 ? [] : ["unnamed-series", ...(rowIndex === 2 ? ["mark-hidden"] : [])],
  }),
  [{}, { unit: "%", axis: 1 }],
);
const set = (row, column, value) => ({ type: "set", row, column, value });
const rename = (of, id, name) => ({ type: "rename", of, id, name });
const edited = (chart, ...edits) => resultSchema.parse(standingOf(chart, logOf(chart, [edits])).result);
const after = (...edits) => edited(CHART, ...edits);

test("naming a series restores trust where the value has it, and typing a value does not name it", () => {
  const { cells, series } = after(rename("columns", "1", "Peru"));
  expect(series[1]).toMatchObject({ name: "Peru", named: true, unit: "%" });
  expect(cells[1]).toMatchObject({ series: "Peru", trusted: true, doubtCodes: [], doubt: undefined });
  expect(cells[5]).toMatchObject({ trusted: false, valueTrusted: false, doubt: "the mark is hidden or cut off" });
  expect(after(rename("columns", "1", "")).cells[1].trusted).toBe(false);
  expect(after(set("2", "1", 601)).cells[5]).toMatchObject({ valueTrusted: true, doubtCodes: ["unnamed-series"] });
  expect(after({ type: "confirm", row: "2", column: "1" }).cells[5]).toMatchObject({ trusted: true, doubtCodes: [] });
  expect(after({ type: "judge", verdict: "rejected" }).cells[0]).toMatchObject({
    valueTrusted: false,
    doubtCodes: ["rejected"],
  });
});

test("a row's date follows its label, and a typed cell has its row's", () => {
  const { cells } = after(
    rename("rows", "0", "Dec 2011"),
    rename("rows", "1", "Spring"),
    { type: "add", of: "rows", id: "a", name: "2012-04", after: "2" },
    { type: "add", of: "columns", id: "b", name: "Mali", after: "1" },
    ...["0", "1", "2", "a"].map((row) => set(row, "b", 1)),
  );
  const datesOf = (name) => cells.filter(({ series }) => series === name).map(({ xDate }) => xDate);
  expect(datesOf("Kenya")).toEqual(["2011-12", undefined, "2012-03"]);
  expect(datesOf("Mali")).toEqual(["2011-12", undefined, "2012-03", "2012-04"]);
});

test("a point placed on a time axis is labelled with a date", () => {
  const chart = { ...CHART, axes: { ...CHART.axes, xScale: { log: false, offset: 2011.92, slope: 1 / 1200 } } };
  expect([10, 390, 420].map((x) => labelAt(chart, [x, 50]))).toEqual(["2011-12", "2012-04", "2012-04"]);
});

test("an error bar stays with a value that it holds, and is drawn on its series' axis", () => {
  expect(after(set("0", "0", 104)).cells[0]).toMatchObject({ errorBar: [104, 120], trusted: true });
  expect(after(set("0", "0", 900)).cells[0]).toMatchObject({ errorBar: undefined, doubtCodes: ["error-bar"] });
  const valueScales = [SCALE, { log: false, offset: 1200, slope: -4 }];
  const chart = { ...CHART, axes: { ...CHART.axes, valueScales, xScale: { log: false, offset: 0, slope: 0.1 } } };
  expect(errorBarPath(chart, { ...chart.cells[1], xErrorBar: [8, 10] }, 2)).toBe(
    "M100,200L100,195M98,195L102,195M100,200L80,200M80,202L80,198",
  );
});

test("the chart's unit is that of the series that share it, and a series may have its own", () => {
  const unitsAfter = (...edits) => after(...edits).series.map(({ unit }) => unit);
  expect(unitsAfter({ type: "label", of: "unit", name: "€" })).toEqual(["€", "%"]);
  expect(unitsAfter({ type: "unit", id: "0", name: "" }, { type: "unit", id: "1", name: "‰" })).toEqual([
    undefined,
    "‰",
  ]);
  expect(after({ type: "remove", of: "columns", id: "0" }).series).toMatchObject([{ unit: "%", columns: [0] }]);
});

test("a box's columns are renamed together, and one that is added joins them", () => {
  const box = {
    ...described(reading("box", ["A"], { "Value: q1": [1], "Value: median": [2] })),
    series: [{ name: "Value", named: false, mark: "box", columns: [0, 1] }],
  };
  const added = { type: "add", of: "columns", id: "a", name: "Dose: max", after: "1" };
  const result = edited(box, rename("columns", "1", "Dose"), added, set("0", "a", 9));
  expect(result.columns).toEqual(["Dose: q1", "Dose: median", "Dose: max"]);
  expect(result.series).toMatchObject([{ name: "Dose", named: true, mark: "box", columns: [0, 1, 2] }]);
  expect(result.cells.map(({ series, statistic }) => `${series} ${statistic}`)).toEqual([
    "Dose q1",
    "Dose median",
    "Dose max",
  ]);
});

test("a result of 0.1.0 gains what follows from it, and the first axis's unit goes to no other", () => {
  const old = reading("old", ["2019", "2020"], { Sales: [100, 200], "Series 2": [300, 400] }, { unit: "$" });
  old.axes = { ...old.axes, valueScales: [SCALE, { log: false, offset: 80, slope: -0.2 }] };
  for (const cell of old.cells) if (cell.columnIndex === 1) cell.value /= 10;
  const { series, cells } = upgraded(old);
  expect(series).toEqual([
    { name: "Sales", named: true, unit: "$", axis: 0, columns: [0] },
    { name: "Series 2", named: false, axis: 1, columns: [1] },
  ]);
  expect(cells[0]).toEqual({
    ...old.cells[0],
    series: "Sales",
    statistic: "value",
    xDate: "2019",
    valueTrusted: false,
    doubtCodes: ["uncoded"],
  });
});

test("taking a newer version's reading carries work by date and by values, and doubts what finds no place", () => {
  const old = reading("old", ["2012.0037", "2012.085", "2013.5"], {
    "Series 1": [401, 499, 7],
    "Series 2": [100, 201, 8],
  });
  const log = logOf(old, [[set("1", "0", 505), set("2", "0", 77), rename("columns", "0", "Peru")]]);
  const taken = logOf(CHART, [[{ type: "rebase", why: "rerun", reading: CHART }]], log);
  const { result } = standingOf(CHART, taken);
  expect(toCsv(tableOf(result))).toBe("x,Kenya,Peru\nJan-12,100,400\nFeb-12,200,505\n2013.5,,77\nMar-12,300,600\n");
  expect(result.cells[3]).toMatchObject({ xDate: "2012-02", trusted: true });
  expect(result.cells[4]).toMatchObject({ valueTrusted: true, doubtCodes: ["row-label"] });
});
