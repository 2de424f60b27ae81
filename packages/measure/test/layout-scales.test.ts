import { valueAt } from "@unchart/table";
import fc from "fast-check";
import { expect, test } from "vitest";
import { datesOf, parseDate } from "../src/layout/dates.ts";
import { fitScale } from "../src/layout/fit.ts";
import { evenlySpaced } from "../src/layout/lattice.ts";

test("a scale survives any one wrong label", () => {
  const whole = (min, max) => fc.integer({ min, max });
  const property = fc.property(whole(-50, 50), whole(1, 500), whole(0, 5), whole(1, 99), (start, step, wrong, by) => {
    const anchors = [0, 1, 2, 3, 4, 5].map((i) => ({
      pixel: 400 - 60 * i,
      value: step * (start + i + (i === wrong ? by : 0)),
    }));
    const { scale, inliers } = fitScale(anchors, 2);
    expect(inliers).toHaveLength(5);
    expect(valueAt(scale, 250) / step).toBeCloseTo(start + 2.5, 6);
  });
  fc.assert(property, { seed: 7 });
});

test("1, 2, 5, 10 at their log places fit a log scale", () => {
  const { scale } = fitScale(
    [1, 2, 5, 10, 20].map((value) => ({ value, pixel: 200 * Math.log10(value) })),
    2,
  );
  expect(valueAt(scale, 400)).toBeCloseTo(100);
});

test.each([
  ["2020-07", 2020.5, "month"],
  ["Apr '21", 2021.25, "month"],
  ["Oct-98", 1998.75, "month"],
  ["2019 Q2", 2019.25, "quarter"],
  ["Jan 22, 2020", 2020 + 21 / 366, "day"],
  ["2021-02-01", 2021 + 31 / 365, "day"],
])("%s is a date", (text, value, unit) => {
  expect(parseDate(text)).toEqual({ value, unit });
});

test.each(["2009/19", "Group 12", "30-34", "May"])("%s is no date", (text) => {
  expect(parseDate(text)).toBeUndefined();
});

test("bare months take their year from their neighbours", () => {
  expect(datesOf(["Oct", "2020", "Apr", "Jul", "Jan"]).map(({ value }) => value)).toEqual([
    2019.75, 2020, 2020.25, 2020.5, 2021,
  ]);
});

test("even steps tell the gaps between labels from the spaces within them", () => {
  const pieces = [
    [0, 40],
    [45, 100],
    [106, 194],
    [225, 245],
    [250, 275],
  ];
  expect(evenlySpaced(pieces, 2, 10)).toEqual([
    [0, 100],
    [106, 194],
    [225, 275],
  ]);
});
