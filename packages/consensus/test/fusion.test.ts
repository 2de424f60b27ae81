import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "../src/index.ts";
import { csvOf, measured, RULE, read, reply, samplesOf } from "./support.ts";

const YEARS = [2015, 2016, 2017, 2018, 2019, 2020];
const TRUTH = { Kenya: [41.2, 55.7, 48.1, 63.4, 52.9, 70.3], Peru: [12.6, 22.4, 9.8, 30.1, 17.5, 25.2] };
const map = (change, series = TRUTH) =>
  Object.fromEntries(Object.entries(series).map(([name, values]) => [name, values.map(change)]));
const ROUGH = map((value, row) => Math.round(value) + (row % 2 ? 0.5 : -0.5));
const FINE = map((value) => Number((value + 0.01).toFixed(2)));
const CHART = measured(YEARS, TRUTH);
const RIGHT = csvOf(YEARS, TRUTH);
const doubting = (slot, value) => (point, name) =>
  name === "Kenya" && point.slot === slot ? { value, doubts: ["mark-hidden"] } : {};

test("with a measurement, one sample is drawn, and its agreement ends the chart", () => {
  expect(read([], CHART).draws).toHaveLength(1);
  const { stop, csv, cells } = read([reply(YEARS, ROUGH)], CHART);
  expect([stop, csv]).toEqual(["agreed", RIGHT]);
  expect(cells[0]).toMatchObject({ source: "measured", trusted: true, support: 1, low: 41.1, at: [0, 0] });
});

test("where the measurement abstains, the ensemble runs in full", () => {
  const abstained = measured([], {}, { unread: "no axis" });
  expect(read([], abstained).draws).toHaveLength(5);
  expect(read(Array(4).fill(reply(YEARS, TRUTH)), abstained)).toMatchObject({ stop: "converged", csv: RIGHT });
});

test.each([
  ["a factor of 1,000", CHART, map((value) => value * 1000, ROUGH)],
  ["swapped series", CHART, { Kenya: ROUGH.Peru, Peru: ROUGH.Kenya }],
  [
    "running totals",
    { ...CHART, stacked: true },
    { ...ROUGH, Peru: ROUGH.Peru.map((value, row) => value + ROUGH.Kenya[row]) },
  ],
  ["rows shifted by a year", CHART, { Kenya: [...ROUGH.Kenya.slice(1), 70], Peru: [...ROUGH.Peru.slice(1), 25] }],
])("a sample with %s is mended, and nothing is trusted until another sides with the pixels", (_, chart, faulty) => {
  const alone = read([reply(YEARS, faulty)], chart);
  expect([alone.stop, alone.csv, alone.cells.some(({ trusted }) => trusted)]).toEqual([null, RIGHT, false]);
  const both = read([reply(YEARS, faulty), reply(YEARS, ROUGH)], chart);
  expect([both.stop, both.csv, both.cells.every(({ trusted }) => trusted)]).toEqual(["agreed", RIGHT, true]);
  expect(both.cells[4].support).toBe(2);
});

test("a swap is seen through differences of spelling", () => {
  const chart = measured(YEARS, { "2ml": TRUTH.Kenya, "5ml": TRUTH.Peru }, {}, () => ({
    doubts: ["series-confused"],
  }));
  const { stop, columns, cells } = read([reply(YEARS, { "5 ml": ROUGH.Kenya, "2 ml": ROUGH.Peru })], chart);
  expect([stop, columns, cells[0].trusted]).toEqual([null, ["5 ml", "2 ml"], false]);
});

test("a measurement in doubt takes its factor from the samples", () => {
  const doubted = measured(
    YEARS,
    map((value) => value / 1000),
    {},
    () => ({ doubts: ["value-axis"], error: 1e-4 }),
  );
  const { cells } = read([reply(YEARS, TRUTH)], doubted);
  expect(cells.map(({ value }) => value).slice(0, 2)).toEqual([41.2, 12.6]);
});

test("a series that either side missed is kept", () => {
  const fromModel = read([reply(YEARS, TRUTH)], measured(YEARS, { Kenya: TRUTH.Kenya }));
  expect([fromModel.stop, fromModel.csv]).toEqual([null, RIGHT]);
  expect(fromModel.cells[1]).toMatchObject({ source: "model", trusted: false });
  expect(read([reply(YEARS, { Peru: ROUGH.Peru })], CHART).csv).toBe(RIGHT);
});

test("a doubted cell is confirmed or replaced, and a contradicted one loses its trust", () => {
  const cellOf = (chart, series = ROUGH) => read([reply(YEARS, series)], chart).cells[4];
  expect(cellOf(measured(YEARS, TRUTH, {}, doubting(2, 48.1)))).toMatchObject({ value: 48.1, trusted: true });
  expect(cellOf(measured(YEARS, TRUTH, {}, doubting(2, 20)))).toMatchObject({
    value: 47.5,
    source: "model",
    trusted: false,
    measured: 20,
  });
  expect(cellOf(CHART, { ...ROUGH, Kenya: ROUGH.Kenya.with(2, 30) })).toMatchObject({ value: 48.1, trusted: false });
});

test("names come from the side that could read them", () => {
  const named = (chart, series) => read([reply(YEARS, series)], chart).columns;
  expect(named(CHART, { Kenya: ROUGH.Kenya, Chile: ROUGH.Peru })).toEqual(["Kenya", "Peru"]);
  expect(named(measured(YEARS, { Kenva: TRUTH.Kenya, Per: TRUTH.Peru }), ROUGH)).toEqual(["Kenya", "Peru"]);
  expect(named(measured(YEARS, { "Series 1": TRUTH.Peru, "Series 2": TRUTH.Kenya }, { named: false }), ROUGH)).toEqual([
    "Peru",
    "Kenya",
  ]);
});

test("numbered categories are matched by order, in either direction", () => {
  const towns = ["Lima", "Cusco", "Piura", "Tacna", "Puno", "Ica"];
  const numbered = reply([1, 2, 3, 4, 5, 6], { Kenya: ROUGH.Kenya.toReversed(), Peru: ROUGH.Peru.toReversed() });
  expect(read([numbered], measured(towns, TRUTH))).toMatchObject({ stop: "agreed", csv: csvOf(towns, TRUTH) });
});

test("with axes but no marks read, the samples say where to look", () => {
  const scale = { log: false, offset: 100, slope: -0.2 };
  const stations = YEARS.map((year, slot) => ({
    x: String(year),
    slot,
    pixel: slot * 50,
    candidates: [(100 - TRUTH.Kenya[slot]) * 5, 490],
  }));
  const frame = {
    plot: { left: 0, top: 0, right: 300, bottom: 500 },
    horizontal: false,
    valueScales: [scale],
    stations,
    toFigure: [1, 0, 0, 1, 0, 0],
  };
  const { cells } = read(
    [reply(YEARS, { Kenya: TRUTH.Kenya.map((value) => value + 1.5) })],
    measured([], {}, { unread: "unclear", frame }),
  );
  expect(cells.map(({ value }) => value)).toEqual(TRUTH.Kenya);
  expect(cells[0]).toMatchObject({ source: "measured", trusted: false, at: [0, 294] });
});

test("a value that the model copies from the print is exact", () => {
  const { cells } = read(
    [reply(YEARS, TRUTH)],
    measured([], {}, { unread: "unclear", numerals: [...TRUTH.Kenya, ...TRUTH.Peru.slice(1)] }),
  );
  expect(cells[0]).toMatchObject({ source: "printed", low: 41.2, high: 41.2 });
  expect(cells[1].source).toBe("model");
});

test("a curve is compared by position, whatever x values the model chose", () => {
  const curve = (xs) => ({ A: xs.map((x) => Number(Math.sqrt(x).toFixed(3))) });
  const [traced, chosen] = [Array.from({ length: 40 }, (_, step) => 1.03 + step * 0.23), [1, 2, 3, 5, 7, 10]];
  const chart = measured(traced, curve(traced), { rows: "free", mark: "line" }, () => ({ error: 0.01 }));
  expect(read([reply(chosen, curve(chosen))], chart)).toMatchObject({ stop: "agreed", rows: traced.map(String) });
});

test("scattered points stand against a model that misplaces them, doubted or not", () => {
  const [xs, ys] = [
    [1.1, 1.4, 4.2, 4.5, 7.3, 9.8],
    [8, 2, 9, 1, 7, 3],
  ];
  const cloud = measured(xs, { A: ys }, { rows: "free", mark: "point" }, () => ({ doubts: ["mark-hidden"] }));
  expect(read([reply([1, 3, 5, 7, 9], { A: [5, 5, 6, 7, 9] })], cloud).csv).toBe(csvOf(xs, { A: ys }));
});

test("a doubted series that nothing names and no sample sees is dropped", () => {
  const shadowed = measured(YEARS, { 1: TRUTH.Kenya, 2: Array(6).fill(2) }, { named: false }, () => ({
    doubts: ["unexplained-ink"],
  }));
  expect(read([reply(YEARS, { Kenya: ROUGH.Kenya })], shadowed).csv).toBe(csvOf(YEARS, { Kenya: TRUTH.Kenya }));
});

test("steps that only interpolate the model's rows are no rows", () => {
  const chart = measured([2012, 2013, 2014, 2015], { A: [10, 20, 30, 40] }, { rows: "steps", mark: "line" });
  expect(read([reply([2012, 2015], { A: [10, 40] })], chart).rows).toEqual(["2012", "2015"]);
  chart.table.series[0].points[1].value = 33;
  expect(read([reply([2012, 2015], { A: [10, 40] })], structuredClone(chart)).rows).toHaveLength(4);
});

test("--ask doubtful spares the model where the measurement vouches", () => {
  expect(read([], CHART, { ask: "doubtful" })).toMatchObject({ stop: "measured", draws: [], csv: RIGHT });
  expect(read([], measured(YEARS, TRUTH, {}, doubting(2, 20)), { ask: "doubtful" }).draws).toHaveLength(1);
});

test("only a chart that is still in doubt is escalated", () => {
  const rule = { ...RULE, escalate: "strong", maxSamples: 2 };
  const nonsense = samplesOf(
    Array(2).fill(
      reply(
        YEARS,
        map((_, row) => 90 - row * 7),
      ),
    ),
  );
  const decideOn = (samples) => decide({ measurement: CHART, samples }, rule);
  expect(decideOn(samplesOf([reply(YEARS, ROUGH)])).stop).toBe("agreed");
  expect(decideOn(nonsense).draws).toEqual([{ number: 2, model: "strong", turn: 0 }]);
  expect(decideOn([...nonsense, ...samplesOf([reply(YEARS, ROUGH)], 2)])).toMatchObject({
    stop: "agreed",
    used: { length: 3 },
  });
});

test("whatever the samples say, a trusted cell's interval holds its measured value", () => {
  const values = fc.array(fc.option(fc.integer({ min: -20, max: 90 }), { nil: undefined }), {
    minLength: 6,
    maxLength: 6,
  });
  const sample = fc.record({
    rows: fc.shuffledSubarray([...YEARS, 2021, "n"], { minLength: 1 }),
    Kenya: values,
    Peru: fc.oneof(values, fc.constant(ROUGH.Peru)),
  });
  const truths = [...TRUTH.Kenya, ...TRUTH.Peru];
  fc.assert(
    fc.property(
      fc.array(sample, { maxLength: 5 }),
      fc.constantFrom("marks", "steps", "free"),
      fc.boolean(),
      (samples, rows, stacked) => {
        const replies = samples.map(({ rows: labels, ...series }) => reply(labels, series));
        for (const { value, low, high, trusted } of read(replies, { ...CHART, rows, stacked }).cells) {
          expect(low <= value && value <= high).toBe(true);
          if (trusted) expect(truths.some((truth) => low <= truth && truth <= high)).toBe(true);
        }
      },
    ),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  ["one that reads finely", FINE, 48.11],
  ["no other", ROUGH, 20],
])("a sure cell that a model sees elsewhere goes to %s, and is not trusted", (_, series, value) => {
  const slipped = measured(YEARS, { ...TRUTH, Kenya: TRUTH.Kenya.with(2, 20) });
  expect(read([reply(YEARS, series)], slipped).cells[4]).toMatchObject({ value, trusted: false });
});

test("a thin series is taken from a precise model, and else from the pixels", () => {
  const thin = (values) => ({ Chad: YEARS.map(() => values) });
  const chart = measured(YEARS, { ...TRUTH, ...thin(0.5) }, {}, () => ({ error: 0.2 }));
  expect(read([reply(YEARS, { ...FINE, ...thin(0.42) })], chart).cells[2]).toMatchObject({
    value: 0.42,
    trusted: true,
  });
  expect(read([reply(YEARS, { ...map((value) => value + 1), ...thin(0.42) })], chart).cells[2].value).toBe(0.5);
  expect(read([], chart, { ask: "doubtful" }).draws).toHaveLength(1);
});

test("a value that the model rounds does not replace a finer measured one", () => {
  const counts = { A: [82, 65, 52, 53, 34, 1] };
  const chart = measured(YEARS, { A: [82.05, 65.1, 51.95, 53.1, 34.05, 1.4] }, {}, () => ({ error: 0.3 }));
  expect(read([reply(YEARS, counts)], chart).cells[5].value).toBe(1.4);
});

test("a precise model settles a doubted stack, and a rough one does not", () => {
  const sizes = { ...TRUTH, Kenya: TRUTH.Kenya.map((value, row) => Number((value - TRUTH.Peru[row]).toFixed(1))) };
  const chart = measured(YEARS, sizes, { stacked: true, mark: "area" }, () => ({ doubts: ["unexplained-ink"] }));
  expect(read([reply(YEARS, FINE)], chart).csv).toBe(csvOf(YEARS, FINE));
  expect(read([reply(YEARS, ROUGH)], chart).csv).toBe(csvOf(YEARS, sizes));
});

test.each([
  ["all alike", Array(6).fill("T")],
  ["out of order", [2015, 6102, 2017, 8102, 2019, 202]],
  ["not a number once", [2015, 2016, "2o!7", 2018, 2019, 2020]],
])("row labels that are %s come from the samples, untrusted", (_, rows) => {
  const { csv, cells } = read([reply(YEARS, ROUGH)], measured(rows, TRUTH));
  expect(csv).toBe(RIGHT);
  expect(cells.map(({ trusted }) => trusted)).toEqual(
    rows.flatMap((label, row) => Array(2).fill(label === YEARS[row])),
  );
});

test("a garbled name is mended, unless the model invents another", () => {
  const named = (printed, said) => {
    const rename = (names, series) => ({ [names[0]]: series.Kenya, [names[1]]: series.Peru });
    return read([reply(YEARS, rename(said, ROUGH))], measured(YEARS, rename(printed, TRUTH))).columns;
  };
  expect(named(["Saun Arahea", "Peru"], ["Saudi Arabia", "Peru"])).toEqual(["Saudi Arabia", "Peru"]);
  expect(named(["South Africa", "Italy"], ["South Asia", "Chad"])).toEqual(["South Africa", "Italy"]);
});

test("a doubt is not lifted by a model that reads the value alike and the name otherwise", () => {
  const chart = measured(YEARS, TRUTH, {}, (_, name) => (name === "Peru" ? { doubts: ["series-name"] } : {}));
  const doubtUnder = (name) =>
    read([reply(YEARS, { Kenya: ROUGH.Kenya, [name]: ROUGH.Peru })], chart).cells[1].doubtCodes;
  expect([doubtUnder("Peru"), doubtUnder("Chad")]).toEqual([[], ["series-name"]]);
});

test("a 0 where no mark was found is a gap", () => {
  const gapped = { ...TRUTH, Peru: TRUTH.Peru.with(0, undefined) };
  const filled = { ...ROUGH, Peru: ROUGH.Peru.with(0, 0) };
  expect(read([reply(YEARS, filled)], measured(YEARS, gapped)).csv).toBe(csvOf(YEARS, gapped));
});

test("an interval holds its value at any magnitude", () => {
  const size = fc.double({ min: 1e-200, max: 1e200, noNaN: true });
  fc.assert(
    fc.property(size, size, fc.constantFrom(1, -1), (value, error, sign) => {
      const [cell] = read(
        [],
        measured([1], { A: [sign * value] }, {}, () => ({ error })),
        { models: [] },
      ).cells;
      expect(cell.low <= cell.value && cell.value <= cell.high).toBe(true);
    }),
    { seed: 3 },
  );
});

test("one outvoted sample does not lift a doubt", () => {
  const coarse = map((value, row) => Math.round(value) + (row % 2 ? 1 : -1));
  const withThird = (value) => reply(YEARS, { ...coarse, Kenya: coarse.Kenya.with(2, value) });
  const { cells, used } = read([48.5, 48.5, 40].map(withThird), measured(YEARS, TRUTH, {}, doubting(2, 40)));
  expect(used).toHaveLength(3);
  expect(cells.find(({ row, column }) => row === "2017" && column === "Kenya").trusted).toBe(false);
});
