import fc from "fast-check";
import { expect, test } from "vitest";
import { decide } from "../src/index.ts";
import { csvOf, RULE, read, reply, samplesOf } from "./support.ts";

const YEARS = [2017, 2018, 2019];
const one = (...values) => reply(YEARS, { A: values });

test("the first draw is what the rule is sure to need, plus the lookahead", () => {
  expect(read([]).draws.map(({ number }) => number)).toEqual([0, 1, 2, 3, 4]);
  expect(read([], undefined, { maxSamples: 3 }).draws).toHaveLength(3);
  expect(read([one(1, 2, 3), one(1, 2, 3), one(1, 2, 3)], undefined, { lookahead: 0 }).draws).toEqual([
    { number: 3, model: "m", turn: 3 },
  ]);
});

test("several models take turns", () => {
  const { draws } = read([], undefined, { models: ["a", "b"], lookahead: 0 });
  expect(draws.map(({ model, turn }) => model + turn)).toEqual(["a0", "b0", "a1", "b1"]);
});

test("a cell is the median, unrounded, and a missing value does not vote", () => {
  const { cells } = read([one(1.5e-9, 10, 5), one(1.7e-9, undefined, 5), one(9e-9, undefined, 8), one(1.7e-9, 12, 5)]);
  expect(cells.map(({ value, support }) => [value, support])).toEqual([
    [1.7e-9, 4],
    [11, 2],
    [5, 4],
  ]);
  expect(cells[1].relativeMad).toBeCloseTo(1 / 11);
});

test("small units do not pass for convergence", () => {
  const drifting = [1, 2, 3, 4, 5, 6].map((step) => one(step / 1000, step / 500, step / 250));
  expect(read(drifting, undefined, { maxSamples: 6 }).stop).toBe("max-samples");
  expect(read(Array(6).fill(one(0, 0.002, 0.004)))).toMatchObject({ stop: "converged", used: { length: 4 } });
});

test("samples that agree give neither trust nor an interval of no width", () => {
  for (const { trusted, low, high } of read(Array(4).fill(one(0, 2, 3))).cells)
    expect([trusted, high > low]).toEqual([false, true]);
});

test("neighbouring years and numbered labels never merge", () => {
  expect(read([reply([2017, 2018], { A: [1, 1] }), reply([2017, 2019], { A: [1, 3] })]).rows).toEqual([
    "2017",
    "2018",
    "2019",
  ]);
  expect(read([reply(["Group 1"], { A: [1] }), reply(["Group 2"], { A: [5] })]).rows).toHaveLength(2);
});

test("a misread year joins the nearest within half the spacing", () => {
  const replies = [
    [1960, 1964, 1969],
    [1960, 1965, 1969],
    [1960, 1964, 1969],
  ].map((rows) => reply(rows, { A: [1, 2, 3] }));
  expect(read(replies).csv).toBe(csvOf([1960, 1964, 1969], { A: [1, 2, 3] }));
});

test("the commonest spelling names a cluster, and rows keep the chart's order", () => {
  const spelled = (label) => reply(["Zambia", label, "10", "9"], { A: [4, 3, 2, 1] });
  expect(read(["Kenia", "Kenya", "KENYA", "Kenya"].map(spelled)).rows).toEqual(["Zambia", "Kenya", "10", "9"]);
});

test("values do not converge under a name that is still a toss-up", () => {
  const named = (name) => reply(YEARS, { [name]: [1, 2, 3], Peru: [9, 8, 7] });
  const replies = ["Ethiopia", "Ecuador", "Senegal", "Ecuador", "Ecuador", "Ecuador", "Senegal"].map(named);
  expect(read(replies)).toMatchObject({ stop: "converged", used: { length: 6 }, columns: ["Ecuador", "Peru"] });
});

test("repeated labels stay apart", () => {
  const twice = reply(["Jan", "Feb", "Jan"], { A: [1, 2, 3] });
  expect(read([twice, twice]).csv).toBe("x,A\nJan,1\nFeb,2\nJan,3\n");
});

test("a transposed, a misnamed and a swapped sample all vote for the right cells", () => {
  const [Kenya, Peru] = [
    [10, 20, 30],
    [70, 60, 90],
  ];
  const transposed = reply(["Kenya", "Peru"], { 2017: [10, 70], 2018: [20, 60], 2019: [30, 90] });
  const replies = [
    transposed,
    reply(YEARS, { Kenya, Chile: Peru }),
    reply(YEARS, { Kenya: Peru, Peru: Kenya }),
    reply(YEARS, { Kenya, Peru }),
  ];
  const { csv, cells } = read(replies);
  expect(csv).toBe(csvOf(YEARS, { Kenya, Peru }));
  expect(cells.map(({ support }) => support)).toEqual(Array(6).fill(4));
});

test("a row that too few samples have is dropped", () => {
  const invented = reply([...YEARS, 2020], { A: [1, 2, 3, 4] });
  expect(read([invented, ...Array(3).fill(one(1, 2, 3))]).rows).toEqual(["2017", "2018", "2019"]);
});

test("two camps a factor apart are not averaged", () => {
  expect(read([one(910, 330, 980), one(91_000, 33_000, 98_000)]).cells[0].value).toBe(91_000);
});

test("scattered points are aligned by position", () => {
  const [xs, ys] = [
    [1, 1.3, 4, 4.4, 7, 9.9],
    [8, 2, 9, 1, 7, 3],
  ];
  const jittered = [0, 0.04, -0.07].map((shift) =>
    reply(
      xs.map((x) => (x + shift).toFixed(2)),
      { A: ys.map((y) => y + shift) },
    ),
  );
  expect(read(jittered).cells.map(({ value, support }) => [value, support])).toEqual(ys.map((y) => [y, 3]));
});

test("a picture is unread once the model has twice seen no chart, or has given nothing usable", () => {
  expect(read(["NO CHART"]).stop).toBeNull();
  expect(read(["NO CHART", "NO CHART"])).toMatchObject({ stop: "unread", reason: "the model sees no chart" });
  expect(read(["", "Hello"], undefined, { maxSamples: 2 }).reason).toContain("1 empty, 1 no-table");
});

const noisyReplies = fc.array(
  fc.oneof(
    { weight: 1, arbitrary: fc.constantFrom("", "NO CHART") },
    {
      weight: 8,
      arbitrary: fc
        .record({
          rows: fc.shuffledSubarray(["2017", "2018", "2019.0", "2018", "Kenya", "Kenia", "3.7", "11"], {
            minLength: 1,
          }),
          names: fc.shuffledSubarray(["Exports", "Export", "Imports", "Tax"], { minLength: 1 }),
          values: fc.array(fc.option(fc.integer({ min: -3, max: 30 }), { nil: undefined }), {
            minLength: 32,
            maxLength: 32,
          }),
        })
        .map(({ rows, names, values }) =>
          reply(rows, Object.fromEntries(names.map((name, at) => [name, values.slice(at * 8)]))),
        ),
    },
  ),
  { maxLength: 8 },
);

test("arrival order and repeats change nothing, and a decision is always usable", () => {
  fc.assert(
    fc.property(noisyReplies, (replies) => {
      const samples = samplesOf(replies);
      const rule = { ...RULE, maxSamples: 8 };
      const decision = decide({ samples }, rule);
      expect(decide({ samples: [...samples.toReversed(), ...samples] }, rule)).toEqual(decision);
      expect(decision.stop === null).toBe(decision.draws.length > 0);
      for (const { value, low, high, support } of decision.consensus.cells) {
        expect(low < value && value < high && support <= samples.length).toBe(true);
      }
    }),
    { seed: 5, numRuns: 300 },
  );
});

test("a majority of right samples gives the right table, in any unit", () => {
  const values = fc.array(fc.integer({ min: 1, max: 999 }), { minLength: 3, maxLength: 3 });
  fc.assert(
    fc.property(values, values, fc.integer({ min: -12, max: 12 }), fc.nat(3), (right, wrong, power, place) => {
      const scaled = (of) => of.map((value) => Number(`${value}e${power}`));
      const replies = Array(3)
        .fill(one(...scaled(right)))
        .toSpliced(place, 0, one(...scaled(wrong)));
      expect(read(replies).csv).toBe(csvOf(YEARS, { A: scaled(right) }));
    }),
    { seed: 6, numRuns: 300 },
  );
});
