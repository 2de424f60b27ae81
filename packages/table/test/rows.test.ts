import fc from "fast-check";
import { expect, test } from "vitest";
import {
  columnName,
  columnsOf,
  headingOf,
  isXDate,
  kindOfMarks,
  periodOf,
  toCsv,
  xDateOf,
  xOfLabels,
} from "../src/index.ts";

const placed = (labels, xName = "") => xOfLabels(labels, xName).map(({ xDate, xValue }) => xDate ?? xValue ?? null);

test.each([
  [["2019", "2020", "Total"], "", ["2019", "2020", null]],
  [["1700", "1800"], "Year", ["1700", "1800"]],
  [["Q2 2023", "2023Q3"], "", ["2023-Q2", "2023-Q3"]],
  [
    ["Jun 2023", "2023M7", "15 August 2023", "2023-08-16 19:00"],
    "",
    ["2023-06", "2023-07", "2023-08-15", "2023-08-16T19:00"],
  ],
  [["2011-11", "2011-12", "2012-01"], "", ["2011-11", "2011-12", "2012-01"]],
  [["03/04/2023", "25/04/2023"], "", ["2023-04-03", "2023-04-25"]],
  [["03/04/2023", "03/25/2023"], "", ["2023-03-04", "2023-03-25"]],
  [["12 am", "7:30 PM"], "", ["00:00", "19:30"]],
  [["9:00", "19:00"], "Time of day", ["09:00", "19:00"]],
  [["-1.5", "2k", "1,250"], "", [-1.5, 2000, 1250]],
  [["1900", "1910"], "Speed (rpm)", [1900, 1910]],
])("%j under “%s” are %j", (labels, xName, expected) => {
  expect(placed(labels, xName)).toEqual(expected);
});

test.each([
  ["no year", ["Jan", "29 Feb", "Q1"]],
  ["a year or a day", ["Jan-12", "Feb-12"]],
  ["fiscal years", ["2010-11", "2011-12"]],
  ["spans of years", ["2001-05", "2006-10", "2011-15"]],
  ["either way round", ["03/04/2023", "05/04/2023"]],
  ["no such day", ["2023-02-29", "31 April 2023"]],
  ["dilutions", ["1:10", "1:20"]],
  ["years or counts", ["1800", "2000"]],
  ["decimal years", ["2012.0037", "2012.09"]],
  ["thousands or thousandths", ["1.000", "2.000"]],
  ["numbers among names", ["Control", "10", "20"]],
])("labels that leave a doubt give nothing: %s", (_, labels) => {
  expect(placed(labels)).toEqual(labels.map(() => null));
});

test("a date in any unit reads back as itself", () => {
  const start = fc.date({ min: new Date("1900-01-01"), max: new Date("2099-12-31"), noInvalidDate: true });
  const unit = fc.constantFrom("quarter", "month", "day", "time");
  fc.assert(
    fc.property(fc.record({ start, unit }), (period) => {
      const xDate = xDateOf(period);
      expect(periodOf(xDate)).toMatchObject({ unit: period.unit });
      expect(periodOf(xDate).start <= period.start).toBe(true);
      expect(xOfLabels([xDate], "", "time")).toEqual([{ xDate }]);
    }),
    { seed: 1 },
  );
});

test("whatever the labels, a date is of the calendar and its year is in its label", () => {
  const piece = fc.constantFrom("2023", "1999", "02", "29", "13", "7", "Q2", "feb", "pm", "-", "/", ".", " ", ":");
  const label = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(fc.array(label, { maxLength: 4 }), fc.constantFrom("", "Year", "Time"), (labels, xName) =>
      xOfLabels(labels, xName).every(
        ({ xDate }, row) => !xDate || (isXDate(xDate) && (!periodOf(xDate) || labels[row].includes(xDate.slice(0, 4)))),
      ),
    ),
    { seed: 2, numRuns: 2000 },
  );
});

test("a box takes a column for each of its numbers, and loses no outlier", () => {
  const at = (x, slot, numbers) => numbers.map(([statistic, value]) => ({ x, slot, statistic, value }));
  const points = [
    ...at("A", 0, [
      ["q3", 3],
      ["median", 2],
      ["outlier", 8],
      ["outlier", 9],
    ]),
    ...at("B", 1, [
      ["median", 5],
      ["outlier", 7],
    ]),
  ];
  const series = [{ name: "Dose: high", points }];
  expect(toCsv({ xName: "", series })).toBe(
    "x,Dose: high: median,Dose: high: q3,Dose: high: outlier,Dose: high: outlier 2\nA,2,3,8,9\nB,5,,7,\n",
  );
  for (const { heading } of columnsOf(series)) expect(headingOf(columnName(heading))).toEqual(heading);
});

test.each([
  [["point", "fit"], "scatter"],
  [["box", "point"], "box"],
  [["bar", "line"], "combo"],
  [["step", "line"], "line"],
  [["fit"], "line"],
  [[], undefined],
])("marks %j make the kind %s", (marks, kind) => {
  expect(kindOfMarks(marks)).toBe(kind);
});
