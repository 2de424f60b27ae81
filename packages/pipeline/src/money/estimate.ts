import type { Storage } from "@unchart/storage";
import { keys } from "../identity.ts";
import type { Configuration } from "../settings.ts";
import { advance, measurementFor } from "../steps/aggregate.ts";
import type { Task } from "../task.ts";
import { dollarsFor, unpricedModel } from "./budget.ts";

const LEVELS = ["low", "likely", "high"] as const;
const PROMPT_TOKENS = 400;
const LONGEST_SIDE_SENT = 2048;
const CELLS_IF_UNMEASURED = { low: 5, likely: 40, high: 300 };
const ASSUMED = {
  low: { pixelsPerToken: 2000, tokensPerCell: 3, reasoningTokens: 0, secondsPerCall: 1 },
  likely: { pixelsPerToken: 800, tokensPerCell: 6, reasoningTokens: 300, secondsPerCall: 6 },
  high: { pixelsPerToken: 400, tokensPerCell: 10, reasoningTokens: 2000, secondsPerCall: 30 },
};

type Level = (typeof LEVELS)[number];
export type Range = Record<Level, number>;

/** Amounts that add up over charts, under names such as `charts` and `calls.low`. */
export type Forecast = Record<string, number>;

export interface Estimate {
  charts: number;
  calls: Range;
  inputTokens: Range;
  outputTokens: Range;
  dollars?: Range;
  seconds: Range;
}

/** What reading one figure would take. It is empty if the result is known, or the rule would ask no model. */
export async function forecastOf(task: Task, storage: Storage): Promise<Forecast> {
  if (await storage.has(keys.result(task.id))) return {};
  const { settings, figure } = task;
  const evidence = { measurement: await measurementFor(task, storage), samples: [] };
  const { result, draws } = advance(task, evidence, new Map());
  if (draws.length === 0) return {};
  const isSure = result.cells.length > 0 && result.cells.every(({ trusted }) => trusted);
  const calls: Range = {
    low: draws.length,
    likely: Math.max(draws.length, isSure ? 0 : settings.maxSamples / 2),
    high: settings.maxSamples * (settings.escalate ? 2 : 1),
  };
  const pixels =
    figure.width * figure.height * Math.min(1, LONGEST_SIDE_SENT / Math.max(figure.width, figure.height)) ** 2;
  const forecast: Forecast = { charts: 1 };
  for (const level of LEVELS) {
    const { pixelsPerToken, tokensPerCell, reasoningTokens } = ASSUMED[level];
    const input = PROMPT_TOKENS + pixels / pixelsPerToken;
    const cells = result.cells.length || CELLS_IF_UNMEASURED[level];
    const output = Math.min(settings.maxTokens, cells * tokensPerCell + reasoningTokens);
    const cost = (model: string): number => dollarsFor(model, settings, input, output);
    const usual = settings.models.reduce((total, model) => total + cost(model) / settings.models.length, 0);
    const escalated = Math.max(0, calls[level] - settings.maxSamples);
    forecast[`calls.${level}`] = calls[level];
    forecast[`inputTokens.${level}`] = calls[level] * input;
    forecast[`outputTokens.${level}`] = calls[level] * output;
    forecast[`dollars.${level}`] = (calls[level] - escalated) * usual + escalated * cost(settings.escalate ?? "");
  }
  return forecast;
}

/** From the sum of the charts' forecasts. */
export function estimateOf(total: Forecast, { settings, resources }: Configuration): Estimate {
  const rangeOf = (at: (level: Level) => number): Range => ({ low: at("low"), likely: at("likely"), high: at("high") });
  const whole = (name: string): Range => rangeOf((level) => Math.round(total[`${name}.${level}`] ?? 0));
  const calls = whole("calls");
  const gap = 60 / ((resources.requestsPerMinute ?? Infinity) * Math.max(1, settings.models.length));
  return {
    charts: total.charts ?? 0,
    calls,
    inputTokens: whole("inputTokens"),
    outputTokens: whole("outputTokens"),
    ...(!unpricedModel(settings) && {
      dollars: rangeOf((level) => Number((total[`dollars.${level}`] ?? 0).toPrecision(3))),
    }),
    seconds: rangeOf((level) =>
      Math.ceil(calls[level] * Math.max(gap, ASSUMED[level].secondsPerCall / resources.concurrency)),
    ),
  };
}
