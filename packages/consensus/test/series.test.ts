// What a consensus says besides its values: kinds, series, dates, error bars and the two kinds of trust.
import { consensusSchema, DOUBTS } from "@unchart/table";
import fc from "fast-check";
import { expect, test } from "vitest";
import { measured, read, reply } from "./support.ts";

const TOWNS = ["Lima", "Cusco", "Piura", "Tacna"];
const TRUTH = { Sales: [41.2, 55.7, 48.1, 63.4], Growth: [12.6, 22.4, 9.8, 30.1] };
const ROUGH = { Sales: [41.7, 55.2, 48.6, 62.9], Growth: [13.1, 21.9, 10.3, 29.6] };
const alone = (measurement) => read([], measurement, { models: [] });
const withAndWithout = (measurement, said) => [alone(measurement), read([said], measurement)];
const column = ({ cells }, index, field) =>
  cells.filter((cell) => cell.columnIndex === index).map((cell) => cell[field]);

test("each series has its own mark, axis and unit", () => {
  const chart = measured(TOWNS, TRUTH, { unit: "$", wording: ["Growth, %"] });
  Object.assign(chart.table.series[1], { mark: "line", axis: 1 });
  expect(alone(chart)).toMatchObject({ kind: "combo", unit: "$" });
  expect(alone(chart).series).toEqual([
    { name: "Sales", named: true, unit: "$", axis: 0, mark: "bar", columns: [0] },
    { name: "Growth", named: true, axis: 1, mark: "line", columns: [1] },
  ]);
  // A unit that the chart does not print is the model's invention.
  const unitsWith = (unit) =>
    read([`series: Sales | bar | %\nseries: Growth | line | ${unit}\n${reply(TOWNS, ROUGH)}`], chart).series.map(
      (each) => each.unit,
    );
  expect([unitsWith("%"), unitsWith("t")]).toEqual([
    ["$", "%"],
    ["$", undefined],
  ]);
});

test("samples alone give what most of them say of the kind, the series, the dates and the error bars", () => {
  const said = (kind, unit, cell) =>
    `kind: ${kind}\nseries: A | ${kind} | ${unit}\nx\tA\nJan-12 [2012-01]\t${cell}\n2012-02\t7`;
  const result = read([said("bar", "t", "5 [4 to 6]"), said("line", "kg", "5 [3 to 7]"), said("line", "kg", "5")]);
  expect(result).toMatchObject({
    kind: "line",
    unit: "kg",
    series: [{ mark: "line", unit: "kg" }],
    rows: ["Jan-12", "2012-02"],
  });
  expect(result.cells).toMatchObject([
    { xDate: "2012-01", errorBar: [3.5, 6.5], valueTrusted: false, doubtCodes: ["model-only", "error-bar"] },
    { xDate: "2012-02", series: "A", statistic: "value", doubtCodes: ["model-only"] },
  ]);
});

test("a year that a model adds and the chart does not state is dropped", () => {
  const said = reply(["Jan [2023-01]", "Feb [2023-02]"], { A: [1, 2] });
  const datesUnder = (title) =>
    column(read([said], measured([], {}, { unread: "?", wording: [title, "Jan"] })), 0, "xDate");
  expect(datesUnder("Rain in 2023")).toEqual(["2023-01", "2023-02"]);
  expect(datesUnder("Rain")).toEqual([undefined, undefined]);
  expect(column(read([said], measured(["Jan", "Feb"], { A: [1, 2] })), 0, "xDate")).toEqual([undefined, undefined]);
});

test("rows meet by date, or by their printed labels, and keep both", () => {
  const dates = ["2020-Q1", "2020-Q3", "2021-Q1", "2021-Q3", "2022-Q1", "2022-Q3"];
  const labels = dates.map((date) => date.slice(5));
  // Level values leave nothing but the labels to go by.
  const chart = measured(labels, { A: Array(6).fill(10) }, {}, ({ slot }) => ({ xDate: dates[slot] }));
  const later = read([reply(dates.slice(2), { A: Array(4).fill(10) })], chart);
  expect([later.rows, column(later, 0, "xDate"), column(later, 0, "support")]).toEqual([
    labels,
    dates,
    [0, 0, 1, 1, 1, 1],
  ]);
  const printed = read([reply(labels, { A: Array(6).fill(10) })], chart);
  expect([printed.stop, column(printed, 0, "xDate")]).toEqual(["agreed", dates]);
  for (const { cells } of [later, printed]) expect(cells.every(({ trusted }) => trusted)).toBe(true);
});

test("a model that reads the values alike lifts a doubt about x only by giving the same dates", () => {
  const dates = ["2021-03-04", "2021-03-05", "2021-03-06", "2021-03-07"];
  const doubtsAfter = (code, said) =>
    read(
      [reply(said, ROUGH)],
      measured(dates, TRUTH, {}, ({ x }) => ({ xDate: x, doubts: [code] })),
    ).cells[0];
  expect(doubtsAfter("x-axis", dates).trusted).toBe(true);
  expect(
    doubtsAfter(
      "x-axis",
      dates.map((date) => date.replace("21", "22")),
    ),
  ).toMatchObject({
    xDate: dates[0],
    valueTrusted: true,
    doubtCodes: ["x-axis"],
  });
  expect(doubtsAfter("ambiguous-date", dates).doubtCodes).toEqual(["ambiguous-date"]);
});

test("an unnamed series keeps its values' trust, and is trusted once a model gives it a name that is printed", () => {
  const chart = measured(
    TOWNS,
    { Sales: TRUTH.Sales, "Series 2": TRUTH.Growth },
    { wording: ["Sales", "Growth"] },
    (_, name) => (name === "Sales" ? {} : { doubts: ["unnamed-series"] }),
  );
  chart.table.series[1].named = false;
  expect(alone(chart).cells.slice(0, 2)).toMatchObject([
    { trusted: true, doubtCodes: [] },
    { valueTrusted: true, trusted: false, doubt: "the series has no name" },
  ]);
  const calling = (name) => read([reply(TOWNS, { Sales: ROUGH.Sales, [name]: ROUGH.Growth })], chart);
  expect(calling("Growth").cells[1]).toMatchObject({ series: "Growth", trusted: true });
  expect(calling("Profit").cells[1]).toMatchObject({
    series: "Profit",
    valueTrusted: true,
    doubtCodes: ["series-name"],
  });
  expect(["Growth", "Profit"].map((name) => calling(name).series[1].named)).toEqual([true, false]);
});

test.each([
  ["a doubted one is confirmed", { errorBar: [36, 46], doubts: ["error-bar"] }, "41.7 [36.5 to 46.5]", [36, 46], []],
  ["the value alone confirms none", { errorBar: [36, 46], doubts: ["error-bar"] }, "41.7", [36, 46], ["error-bar"]],
  ["a short one is contradicted", { errorBar: [41, 41.4] }, "41.7 [36 to 46]", [41, 41.4], ["error-bar"]],
  ["an arm that is not drawn is not", { errorBar: [41.2, 46] }, "41.7 ± 4.5", [41.2, 46], []],
  ["a missed one is the model's", {}, "41.7 [36 to 46]", [36, 46], ["error-bar"]],
])("error bars: %s", (_, own, said, errorBar, doubtCodes) => {
  const chart = measured(TOWNS, { Sales: TRUTH.Sales }, {}, ({ slot }) => (slot === 0 ? own : {}));
  const [cell] = read([reply(TOWNS, { Sales: ROUGH.Sales.with(0, said) })], chart).cells;
  expect(cell).toMatchObject({ value: 41.2, valueTrusted: true, errorBar, doubtCodes });
});

test("a box's numbers are cells of one series, and meet only their own kind", () => {
  const numbers = { q1: [10, 30], median: [10.4, 30.4], q3: [20, 40], outlier: [50, undefined] };
  const chart = measured(["A", "B"], numbers, { mark: "box" }, (_, statistic) => ({ statistic }));
  const { series } = chart.table;
  chart.table.series = [{ ...series[0], name: "Contro1", points: series.flatMap(({ points }) => points) }];
  expect(alone(chart)).toMatchObject({ kind: "box", series: [{ name: "Contro1", columns: [0, 1, 2, 3] }] });
  const five = read(
    [reply(["A", "B"], { "Control: median": [10, 30], "Control: q1": [10.4, 30.4], "Control: q3": [20, 40] })],
    chart,
  );
  expect(five.csv).toBe("x,Control: q1,Control: median,Control: q3,Control: outlier\nA,10,10.4,20,50\nB,30,30.4,40,\n");
  expect(five.cells[1]).toMatchObject({ series: "Control", statistic: "median", votes: [10], trusted: true });
  expect(read([reply(["A", "B"], { Control: [10, 30] })], chart).cells.map(({ support }) => support)).toEqual([
    0, 1, 0, 0, 0, 1, 0,
  ]);
  expect(read([reply(["A"], { "C: q1": [1], "C: q3": [2] })]).series).toMatchObject([{ name: "C", columns: [0, 1] }]);
});

test("a fitted curve stays apart from its points, and a model need not give it", () => {
  const xs = [1, 2, 4, 7];
  const chart = measured(
    xs,
    { fit: [11, 20, 41, 69], A: [10, 21, 40, 70] },
    { rows: "free", mark: "point" },
    ({ x }) => ({
      xValue: Number(x),
      xErrorBar: [x - 0.5, Number(x) + 0.5],
    }),
  );
  Object.assign(chart.table.series[0], { name: "A", mark: "fit" });
  for (const result of withAndWithout(chart, reply(xs, { A: [10.8, 20.2, 40.8, 69.2] }))) {
    expect(result).toMatchObject({ kind: "scatter", columns: ["A (fit)", "A"] });
    expect(result.cells[0]).toMatchObject({
      series: "A (fit)",
      support: 0,
      trusted: true,
      xValue: 1,
      xErrorBar: [0.5, 1.5],
    });
    expect(result.cells[1].support).toBe(result.used.length);
  }
});

test("whatever is doubted and said, trust follows from the codes, and every column has one series", () => {
  const doubts = fc.subarray(["mark-hidden", "x-axis", "ambiguous-date", "error-bar", "unnamed-series", "row-label"]);
  const cell = fc.oneof(fc.integer({ min: 0, max: 70 }), fc.constantFrom("nan", "41 [30 to 50]", "55 ± 2"));
  const values = fc.oneof(fc.constantFrom(ROUGH.Sales, ROUGH.Growth), fc.array(cell, { minLength: 4, maxLength: 4 }));
  const sample = fc.tuple(
    fc.shuffledSubarray([...TOWNS, "2020-01", "Jan [2021-01]", "3 [2 to 4]"], { minLength: 1, maxLength: 4 }),
    fc.dictionary(fc.constantFrom("Sales", "Growth", "Sales: q1", "B: max", ""), values, { minKeys: 1 }),
  );
  fc.assert(
    fc.property(
      fc.array(sample, { maxLength: 3 }),
      fc.array(doubts, { minLength: 4, maxLength: 4 }),
      (samples, given) => {
        const chart = measured(TOWNS, TRUTH, {}, ({ slot }) => ({ doubts: given[slot] }));
        const { cells, series, columns } = consensusSchema.parse(
          read(
            samples.map((each) => reply(...each)),
            chart,
          ).consensus,
        );
        expect(series.flatMap((each) => each.columns).sort((a, b) => a - b)).toEqual([...columns.keys()]);
        for (const { trusted, valueTrusted, doubtCodes, doubt, value, errorBar = [value, value], at } of cells) {
          expect([trusted, doubt === undefined]).toEqual(Array(2).fill(doubtCodes.length === 0));
          expect(valueTrusted).toBe(doubtCodes.every((code) => DOUBTS[code].about !== "value"));
          expect(errorBar[0] <= value && value <= errorBar[1]).toBe(true);
          if (at && given[at[0]].includes("ambiguous-date")) expect(trusted).toBe(false);
        }
      },
    ),
    { seed: 5, numRuns: 300 },
  );
});
