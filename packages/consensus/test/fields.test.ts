import { expect, test } from "vitest";
import { decide } from "../src/index.ts";

const RULE = {
  models: ["m"],
  ask: "always",
  maxSamples: 8,
  patience: 2,
  coverage: 0.95,
  tolerance: 0.01,
  minSupport: 1 / 3,
  lookahead: 0,
};

/** A leading ? makes a value ungrounded. */
function answer(text) {
  return { value: text?.replace(/^\?/, "") ?? null, grounded: text !== null && !text.startsWith("?"), boxes: [] };
}

function vote(layouts, replies, rule = {}) {
  const fields = Object.entries(layouts).map(([key, values]) => ({ key, layout: values.map(answer) }));
  const usage = { inputTokens: 0, outputTokens: 0 };
  const samples = replies.map((values, number) => ({
    number,
    model: "m",
    usage,
    reply: "",
    outcome: values ? "fields" : "no-fields",
    fields: values?.map(answer),
  }));
  const decision = decide({ fields, samples: samples.reverse() }, { ...RULE, ...rule });
  return { ...decision, fields: decision.consensus.fields, used: decision.used.length };
}

test("each field has its own majority, though no sample is wholly right", () => {
  const replies = [
    ["x", "2", "3"],
    ["1", "y", "3"],
    ["1", "2", "z"],
    ["1", "2", "w"],
    ["v", "2", "3"],
    ["1", "2", "3"],
  ];
  const { stop, used, fields } = vote({ a: [], b: [], c: [] }, replies);
  expect([stop, used]).toEqual(["converged", 5]);
  expect(Object.values(fields).map(({ value, support }) => [value, support])).toEqual([
    ["1", 3],
    ["2", 4],
    ["3", 3],
  ]);
  expect(fields.b.others).toEqual([{ value: "y", support: 1 }]);
});

test("one sample that agrees with the layout ends the reading", () => {
  expect(vote({ a: ["1 kg"] }, []).draws).toHaveLength(1);
  expect(vote({ a: ["1 kg"] }, [["1kg"]])).toMatchObject({ stop: "agreed", fields: { a: { source: "both" } } });
  expect(vote({ a: ["1"] }, [["2"]]).stop).toBeNull();
});

test("a grounded value outweighs as many that are not, and null is a vote", () => {
  const { fields } = vote(
    { a: [], b: [] },
    [
      ["?1", null],
      ["?1", "2"],
      ["7", null],
      ["7", null],
    ],
    { maxSamples: 4 },
  );
  expect(fields).toMatchObject({ a: { value: "7", grounded: true }, b: { value: null, support: 3 } });
});

test("samples that all differ never converge, and give no value", () => {
  const { stop, fields } = vote(
    { a: [] },
    [..."abcdefgh"].map((value) => [value]),
  );
  expect([stop, fields.a.value, fields.a.others.length]).toEqual(["max-samples", null, 8]);
});

test("with no model the layout's one value stands, and two values give none", () => {
  expect(vote({ a: ["1"], b: ["1", "2"], c: [] }, [], { models: [] })).toMatchObject({
    stop: "measured",
    fields: {
      a: { value: "1", source: "layout" },
      b: { value: null, others: [{ value: "1" }, { value: "2" }] },
      c: { value: null },
    },
  });
});

test("--ask doubtful asks only when the layout leaves a field open", () => {
  expect(vote({ a: ["1"] }, [], { ask: "doubtful" }).stop).toBe("measured");
  expect(vote({ a: ["1"], b: [] }, [], { ask: "doubtful" }).draws).toHaveLength(4);
});

test("replies with no fields leave the document unread", () => {
  expect(vote({ a: [] }, [undefined, undefined], { maxSamples: 2 })).toMatchObject({
    stop: "unread",
    reason: "the model's replies gave no fields (2 no-fields)",
  });
});
