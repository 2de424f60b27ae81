import fc from "fast-check";
import { expect, test } from "vitest";
import { decimalMarkOf, labelValue, parseNumber } from "../src/index.ts";

test.each([
  ["3,5", 3.5],
  ["−4.2", -4.2],
  ["1.2M", 1_200_000],
  ["40k", 40_000],
  ["€3.1bn", 3_100_000_000],
  ["2.5 billion", 2_500_000_000],
  ["$5 m", 5_000_000],
  ["5 m", 5],
  ["12 kg", 12],
  ["35%", 35],
  ["-$1,200.50", -1200.5],
  ["$-3", -3],
  ["(1,200)", -1200],
  ["(3.5%)", -3.5],
  ["1.234.567,8", 1_234_567.8],
  ["1 234,5", 1234.5],
  ["1\u202f234", 1234],
  ["1'234'567", 1_234_567],
  ["12,34,567", 1_234_567],
  ["0,125", 0.125],
  [".5", 0.5],
  ["1.5e-9", 1.5e-9],
  ["2×10⁻³", 0.002],
  ["3 x 10^4", 30_000],
  ["10⁴", 10_000],
  ["~12", 12],
  ["12.5 ± 0.3", 12.5],
  ["**7**", 7],
  ["0.0000000123456", 1.23456e-8],
  ["１２", 12],
])("%s is %d", (text, value) => {
  expect(parseNumber(text)).toBe(value);
});

test.each(["", "nan", "n/a", "-", "10-20", "<5", "1.2.3", "1,2,3", "2019-03", "12 13", "1e999", "--4", "Infinity"])(
  "%j is no number",
  (text) => {
    expect(parseNumber(text)).toBeUndefined();
  },
);

test("neighbours settle whether 1.234 groups thousands", () => {
  expect(parseNumber("1.234", decimalMarkOf(["1.234", "17,5"]))).toBe(1234);
  expect(parseNumber("1,234", decimalMarkOf(["1,234", "17,5"]))).toBe(1.234);
  expect(decimalMarkOf(["1,234", "17"])).toBeUndefined();
});

test("a number survives any locale's formatting", () => {
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE");
  fc.assert(
    fc.property(fc.integer({ min: -1e12, max: 1e12 }), locales, (cents, locale) => {
      expect(parseNumber((cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 }))).toBe(cents / 100);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("any text gives a finite number or nothing", () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(..."0123456789.,-−+()e%$kM ^×") }), (text) => {
      expect(Number.isFinite(parseNumber(text) ?? 0)).toBe(true);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test("labels that are dates compare by value", () => {
  expect(labelValue("Mar 2020")).toBe(labelValue("2020-03"));
  expect(labelValue("Q2 2019")).toBe(labelValue("2019Q2"));
  expect(labelValue("5 June 2021")).toBe(labelValue("2021-06-05"));
  expect(labelValue("2019.0")).toBe(2019);
  for (const category of ["1a", "18-24", "Kenya", "2018/19", "Total 2019"])
    expect(labelValue(category)).toBeUndefined();
});
