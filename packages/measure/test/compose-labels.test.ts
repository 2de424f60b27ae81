import { valueAt } from "@unchart/table";
import { expect, test } from "vitest";
import { likeSiblings } from "../src/compose/siblings.ts";
import { shiftOnto } from "../src/read/stations.ts";
import { readScene } from "./support/reading.ts";
import { columnPlaces, draw, levelAxis, PLOT, text, uprightAxis } from "./support/svg-chart.ts";

const axisUnder = async (...parts) =>
  (await readScene(await draw([uprightAxis(["0", "50", "100"]), ...parts]))).axes.bottom;
const labelsOf = ({ ticks }) => ticks.map(({ label }) => label);

test.each([
  [
    ["TO", "T1", "T2"],
    ["T0", "T1", "T2"],
  ],
  [
    ["o h", "6h", "12 h"],
    ["0 h", "6 h", "12 h"],
  ],
  [
    ["S1", "$2", "S3", "54"],
    ["S1", "S2", "S3", "S4"],
  ],
  [
    ["A", "B", "AB", "O"],
    ["A", "B", "AB", "O"],
  ],
  [
    ["5", "55", "60"],
    ["5", "55", "60"],
  ],
])("siblings mend %j", (read, right) => {
  expect(likeSiblings(read.map((one) => ({ text: one }))).map((one) => one.text)).toEqual(right);
});

test.each([
  [["S1", "S2", "S3", "S4"], 0],
  [["T1", "T2", "T3", "T4"], 45],
  [["0-4", "5-9", "10-14", "15-19", "20-24"], 30],
])("short labels %j at %i°", async (labels, angle) => {
  expect(labelsOf(await axisUnder(levelAxis(labels, angle)))).toEqual(labels);
});

test("a title close under the middle label is no part of it", async () => {
  const names = ["Always", "Rarely", "Never", "Often", "Sometimes"];
  const axis = await axisUnder(levelAxis(names), text(335, PLOT.bottom + 35, "Category"));
  expect([labelsOf(axis), axis.title]).toEqual([names, "Category"]);
});

test("labels that repeat are named after the groups under them", async () => {
  const places = columnPlaces(6);
  const groups = [text(places[1], PLOT.bottom + 38, "Men"), text(places[4], PLOT.bottom + 38, "Women")];
  const axis = await axisUnder(levelAxis(["Low", "Mid", "High", "Low", "Mid", "High"]), ...groups);
  expect(labelsOf(axis)).toEqual(
    ["Men", "Women"].flatMap((group) => ["Low", "Mid", "High"].map((one) => `${group} ${one}`)),
  );
  expect(axis.title).toBeUndefined();
});

test("a sum at the end of an axis is added to its labels", async () => {
  const axis = await axisUnder(
    levelAxis(["-20", "-10", "0", "10"]),
    text(PLOT.right, PLOT.bottom + 36, "+2e3", { anchor: "end" }),
  );
  expect([labelsOf(axis), axis.calendar?.unit, axis.isDoubtful]).toEqual([
    ["1980", "1990", "2000", "2010"],
    "year",
    false,
  ]);
  expect(valueAt(axis.scale, columnPlaces(4)[1])).toBeCloseTo(1990, 0);
});

test("a decimal point that some labels lose is put back", async () => {
  const { axes } = await readScene(await draw([uprightAxis(["0.0", "0.5", "10", "1.5", "20", "25"])]));
  expect(valueAt(axes.left.scale, PLOT.top)).toBeCloseTo(2.5, 1);
});

test("labels that stand at their rows stay there, though a row is missing at one end and spare at the other", () => {
  expect(shiftOnto([20, 40, 60, 80], [40, 60, 80, 100], 20)).toBe(0);
});

test("labels that stand midway between rows go to the side that keeps both ends", () => {
  expect(shiftOnto([10, 30, 50, 70], [20, 40, 60, 80, 100], 20)).toBeGreaterThan(5);
  expect(shiftOnto([30, 50, 70, 90], [20, 40, 60, 80], 20)).toBeLessThan(-5);
});
