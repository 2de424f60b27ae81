import { type Decision, type Draw, decide, emptyConsensus } from "@unchart/consensus";
import { getJson, type Storage } from "@unchart/storage";
import { type Evidence, type Measurement, RESULT_VERSION, type Result, sum, type Usage } from "@unchart/table";
import { type Failure, notInStorage } from "../failure.ts";
import { keys } from "../identity.ts";
import type { Task } from "../task.ts";
import { unusableReplies } from "./unusable.ts";

const GRAMMAR_IGNORED = "The server did not obey the grammar, so its replies were snapped to the text instead.";

export interface Progress {
  /** Final once it has a `stop`. */
  result: Result;
  draws: Draw[];
  /** Set when the chart cannot go on without a sample that could not be drawn, or has stopped for want of one. */
  failure?: Failure | undefined;
}

function totalOf(usages: readonly Usage[]): Usage {
  const costs = usages.flatMap(({ dollars }) => dollars ?? []);
  return {
    inputTokens: sum(usages.map(({ inputTokens }) => inputTokens)),
    outputTokens: sum(usages.map(({ outputTokens }) => outputTokens)),
    ...(costs.length > 0 && { dollars: Number(sum(costs).toPrecision(12)) }),
  };
}

function resultOf(id: string, { consensus, used, stop, reason }: Decision): Result {
  return {
    version: RESULT_VERSION,
    id,
    stop,
    ...(reason !== undefined && { reason }),
    samples: used.length,
    ...consensus,
    usage: totalOf(used.map(({ usage }) => usage)),
    replies: used.map(({ model, outcome, usage, reply }) => ({ model, outcome, usage, key: reply })),
  };
}

/** For a document that was meant to be a chart and holds none. */
export function noChartResult(id: string): Result {
  return resultOf(id, {
    consensus: emptyConsensus(),
    used: [],
    stop: "unread",
    reason: "no chart was found",
    draws: [],
  });
}

export async function measurementFor(
  { figure, settings, fields }: Task,
  storage: Storage,
): Promise<Measurement | undefined> {
  if (!settings.measure || fields) return undefined;
  const measurement = await getJson<Measurement>(storage, keys.measurement(figure.hash));
  if (!measurement) throw notInStorage("the measurement");
  return measurement;
}

/** What follows from the evidence so far. `failures` are by sample number. */
export function advance(task: Task, evidence: Evidence, failures: ReadonlyMap<number, Failure>): Progress {
  const decision = decide({ ...evidence, fields: task.fields?.asked }, task.settings);
  const { hash, mediaType, width, height } = task.figure;
  const result: Result = {
    ...resultOf(task.id, decision),
    origin: task.origin,
    figure: { hash, mediaType, width, height },
  };
  const wasIgnored = decision.used.some(({ held }) => held === false);
  result.notes = [...(task.fields?.notes ?? []), ...result.notes, ...(wasIgnored ? [GRAMMAR_IGNORED] : [])];
  const frame = evidence.measurement?.frame;
  if (frame) {
    const { plot, horizontal, xScale, valueScales, toFigure } = frame;
    result.axes = { plot, horizontal, xScale, valueScales, toFigure };
  }
  const [blocking] = decision.draws;
  return {
    result,
    draws: decision.draws.filter(({ number }) => !failures.has(number)),
    failure: blocking ? failures.get(blocking.number) : unusableReplies(result),
  };
}
