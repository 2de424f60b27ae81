import { parseReply, tableOf, toCsv } from "@unchart/table";
import { decide } from "../src/index.ts";

export const RULE = {
  models: ["m"],
  ask: "always",
  maxSamples: 20,
  patience: 2,
  coverage: 0.95,
  tolerance: 0.01,
  minSupport: 1 / 3,
  lookahead: 1,
};

export function samplesOf(replies, first = 0) {
  const usage = { inputTokens: 0, outputTokens: 0 };
  return replies.map((reply, index) => ({ number: first + index, model: "m", usage, reply: "", ...parseReply(reply) }));
}

/** A table as a reply: `series` maps each name to its values. */
export function reply(rows, series) {
  const lines = rows.map((label, row) => [label, ...Object.values(series).map((values) => values[row] ?? "nan")]);
  return [["x", ...Object.keys(series)], ...lines].map((line) => line.join("\t")).join("\n");
}

/** The same table as a measurement. `change(point, name)` may add to each point. */
export function measured(rows, series, rest = {}, change = () => ({})) {
  const { mark = "bar", named = true, ...more } = rest;
  const table = {
    xName: "x",
    series: Object.entries(series).map(([name, values]) => ({
      name,
      named,
      mark,
      axis: 0,
      points: values
        .map((value, slot) => ({ x: String(rows[slot]), slot, value, source: "measured", at: [slot, 0], error: 0.1 }))
        .filter(({ value }) => value !== undefined)
        .map((point) => ({ ...point, ...change(point, name) })),
    })),
  };
  return { table, rows: "marks", stacked: false, ...more };
}

export function read(replies, measurement, rule = {}) {
  const decision = decide({ measurement, samples: samplesOf(replies) }, { ...RULE, ...rule });
  return { ...decision, ...decision.consensus, csv: toCsv(tableOf(decision.consensus)) };
}

export function csvOf(rows, series) {
  return `${reply(rows, series).replaceAll("\t", ",").replaceAll("nan", "")}\n`;
}
