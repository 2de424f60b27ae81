import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCsv } from "../src/csv-file.ts";
import { bestPairs } from "../src/score/assignment.ts";
import { spearman } from "../src/score/correlation.ts";
import { hits } from "../src/score/hits.ts";
import { EMPTY_SHEET, sheetOfCsv, transposed } from "../src/score/sheet.ts";
import { scoreTable } from "../src/score/table-score.ts";
import { trustOver } from "../src/score/trust.ts";

const SEEDED = { seed: 11, numRuns: 300 };
const sheet = (text) => sheetOfCsv(parseCsv(text));
const TRUTH = sheet("Year,Oats,Rye\n2001,100,20\n2002,50,40");
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);

const labels = fc.array(fc.stringMatching(/^[ab12]{1,4}$/), { minLength: 1, maxLength: 5 });
const sheets = fc.tuple(labels, labels).chain(([rows, columns]) => {
  const entry = fc.option(fc.record({ value: fc.integer({ min: -3, max: 30 }) }), { nil: undefined });
  const entries = fc.tuple(...rows.map(() => fc.tuple(...columns.map(() => entry))));
  return fc.record({ rows: fc.constant(rows), columns: fc.constant(columns), entries });
});
const truths = sheets.filter(({ entries }) => entries.flat().some(Boolean));

test("no pairing weighs more than the best one", () => {
  const most = ([row, ...rest], taken = []) =>
    row
      ? Math.max(most(rest, taken), ...row.map((w, at) => (taken.includes(at) ? 0 : w + most(rest, [...taken, at]))))
      : 0;
  const matrices = fc
    .integer({ min: 0, max: 5 })
    .chain((width) => fc.array(fc.array(fc.nat(6), { minLength: width, maxLength: width }), { maxLength: 5 }));
  fc.assert(
    fc.property(matrices, (matrix) => {
      const pairs = bestPairs([...matrix.keys()], [...(matrix[0] ?? []).keys()], (row, at) => matrix[row][at] / 7);
      expect(total(pairs.map(({ weight }) => weight)) * 7).toBeCloseTo(most(matrix));
      for (const side of ["first", "second"]) expect(new Set(pairs.map((pair) => pair[side])).size).toBe(pairs.length);
    }),
    SEEDED,
  );
});

test("a table scores 100 against itself, and 0 against nothing", () => {
  fc.assert(
    fc.property(truths, (truth) => {
      expect(scoreTable(truth, truth)).toMatchObject({ f1: expect.closeTo(100), strict: expect.closeTo(100) });
      expect(scoreTable(truth, EMPTY_SHEET)).toMatchObject({
        f1: 0,
        strict: 0,
        loss: { missing: expect.closeTo(100) },
      });
    }),
    SEEDED,
  );
});

test("the strict score and its losses are never negative, and sum to 100", () => {
  fc.assert(
    fc.property(truths, sheets, (truth, read) => {
      const { strict, loss } = scoreTable(truth, read);
      expect(Math.min(strict, ...Object.values(loss))).toBeGreaterThan(-1e-9);
      expect(strict + total(Object.values(loss))).toBeCloseTo(100);
    }),
    SEEDED,
  );
});

test("order, case and facing cost nothing", () => {
  const read = sheet("Year,RYE,oats\n2002.0,40,50\n2001,20,100");
  expect([read, transposed(read)].map((each) => scoreTable(TRUTH, each).strict)).toEqual([100, 100]);
});

test.each([
  ["a value 4% off", "x,Oats,Rye\n2001,104,20\n2002,50,40", 99.2, { value: 1 }],
  ["a value 11% off", "x,Oats,Rye\n2001,111,20\n2002,50,40", 80, { value: 25 }],
  ["a misspelt name", "x,Oatz,Rye\n2001,100,20\n2002,50,40", 95.56, { label: 12.5 }],
  ["another name", "x,Barley,Rye\n2001,100,20\n2002,50,40", 81.82, { label: 50 }],
  ["the next year", "x,Oats,Rye\n2001,100,20\n2003,50,40", 95.28, { label: 50 }],
  ["a missing row", "x,Oats,Rye\n2001,100,20", 75, { missing: 33.33 }],
  ["an extra row", "x,Oats,Rye\n2001,100,20\n2002,50,40\n1990,1,1", 83.33, { extra: 20 }],
])("%s costs what the definitions say", (_, text, f1, lost) => {
  const score = scoreTable(TRUTH, sheet(text));
  expect(score.f1).toBeCloseTo(f1, 1);
  for (const [part, points] of Object.entries(score.loss)) expect(points).toBeCloseTo(lost[part] ?? 0, 1);
});

test("only the published score lets anything pass for a true 0", () => {
  const { f1, strict } = scoreTable(sheet("x,A\np,0\nq,100"), sheet("x,A\np,7\nq,100"));
  expect([f1, strict]).toEqual([100, 50]);
});

test("trust and intervals are checked cell by cell", () => {
  const claimed = (value, trusted) => ({ value, claim: { trusted, low: value - 1, high: value + 1 } });
  const entries = [[claimed(100.5, true), claimed(70, false)], [claimed(45, true)], [claimed(9, true)]];
  const { trust } = scoreTable(TRUTH, { rows: ["2001", "2002", "2003"], columns: ["Oats", "Rye"], entries });
  const third = expect.closeTo(100 / 3);
  expect(trustOver([trust])).toEqual({
    trusted: 75,
    wrong: third,
    notFound: third,
    intervalsHold: third,
    medianWidth: 2,
  });
});

test("a curve is hit anywhere along its line, and a scattered point only once", () => {
  const linear = { x: false, y: false };
  const [truth, finer] = [sheet("x,A\n0,0\n10,10"), sheet("x,B\n0,0\n5,5.1\n10,10")];
  expect([hits("curves", truth, finer, linear), hits("scatter", truth, finer, linear)]).toEqual([100, 80]);
  const [decades, off] = [sheet("x,A\n0,1\n1,1000"), sheet("x,A\n0,5\n1,1000")];
  expect([false, true].map((y) => hits("scatter", decades, off, { x: false, y }))).toEqual([100, 50]);
  expect(hits("curves", truth, EMPTY_SHEET, linear)).toBe(0);
});

test("rank correlation shares ranks among equals", () => {
  expect(spearman([1, 2, 30], [9, 8, 1])).toBe(-1);
  expect(spearman([1, 1, 2, 3], [1, 2, 3, 4])).toBeCloseTo(0.9487);
  expect(spearman([1, 1], [1, 2])).toBeNull();
});
