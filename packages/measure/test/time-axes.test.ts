import fc from "fast-check";
import { expect, test } from "vitest";
import { ORDERS, partsOf } from "../src/time/labels.ts";
import { measurePicture } from "./support/reading.ts";
import { bars, draw, levelAxis, text, uprightAxis } from "./support/svg-chart.ts";

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const two = (number) => String(number % 100).padStart(2, "0");

async function pointsUnder(labels, more = []) {
  const heights = labels.map((_, index) => 90 + ((index * 70) % 190));
  const parts = [uprightAxis(["0", "10", "20", "30"]), levelAxis(labels), bars(heights), ...more];
  return (await measurePicture(await draw(parts))).table.series[0].points;
}

test.each([
  [
    ["Nov-12", "Dec-12", "Jan-13", "Feb-13", "Mar-13"],
    ["2012-11", "2012-12", "2013-01", "2013-02", "2013-03"],
  ],
  [
    ["Q3 2021", "Q4 2021", "Q1 2022", "Q2 2022"],
    ["2021-Q3", "2021-Q4", "2022-Q1", "2022-Q2"],
  ],
  [
    ["'98", "'99", "'00", "'01", "'02"],
    ["1998", "1999", "2000", "2001", "2002"],
  ],
  [
    ["27/02/2024", "28/02/2024", "29/02/2024", "01/03/2024"],
    ["2024-02-27", "2024-02-28", "2024-02-29", "2024-03-01"],
  ],
])("%j are dated at their own frequency", async (labels, dates) => {
  expect((await pointsUnder(labels)).map(({ xDate }) => xDate)).toEqual(dates);
});

test("months take their year from the title, and have none without it", async () => {
  const labels = MONTHS.slice(0, 6);
  const dated = await pointsUnder(labels, [text(335, 28, "Rainfall in 2019", { size: 19 })]);
  expect(dated.map(({ xDate }) => xDate)).toEqual(labels.map((_, index) => `2019-${two(index + 1)}`));
  const undated = await pointsUnder(labels);
  expect(undated.map(({ x, xDate }) => [x, xDate])).toEqual(labels.map((label) => [label, undefined]));
});

test("a date gives its parts back, however it is printed", () => {
  const dates = fc.record({
    year: fc.integer({ min: 1951, max: 2049 }),
    month: fc.integer({ min: 1, max: 12 }),
    day: fc.integer({ min: 1, max: 28 }),
  });
  fc.assert(
    fc.property(dates, ({ year, month, day }) => {
      const name = MONTHS[month - 1];
      expect(partsOf(`${year}-${two(month)}-${two(day)}`, "month-day")).toEqual({ year, month, day });
      expect(partsOf(`${day} ${name} ${year}`, "day-month")).toEqual({ year, month, day });
      expect(partsOf(`${month}/${day}/${year}`, "month-day")).toEqual({ year, month, day });
      expect(partsOf(`${two(day)}.${two(month)}.${year}`, "day-month")).toEqual({ year, month, day });
      expect(partsOf(`${name}-${two(year)}`, "month-year")).toEqual({ year, month });
    }),
    { seed: 1 },
  );
});

test("no text gives a month or a day that cannot be", () => {
  const pieces = fc.array(fc.constantFrom("0", "1", "3", "12", "45", "2020", "/", "-", " ", "Q", "May", ":", "'"));
  fc.assert(
    fc.property(pieces, fc.constantFrom(...ORDERS), (label, order) => {
      const { month = 1, day = 1 } = partsOf(label.join(""), order) ?? {};
      expect(month >= 1 && month <= 12 && day >= 1 && day <= 31).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
