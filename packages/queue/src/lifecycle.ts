import { type Failure, keys, type Task } from "@unchart/pipeline";
import { getJson, putJson } from "@unchart/storage";
import { type Result, upgraded } from "@unchart/table";
import type { Item } from "./batches/store.ts";
import type { Attempt, Status, Upload } from "./chart-store.ts";
import type { Services } from "./services.ts";

export interface ChartReport {
  id: string;
  status: Status;
  /** The consensus so far while the chart runs; null before there is one. */
  result: Result | null;
  error?: Failure;
}

/** Adds the job that an open chart needs next, in case a process died before it could. */
export async function nudgeChart({ charts, queues }: Services, id: string): Promise<void> {
  const state = await charts.state(id);
  if (state) await (state.task ? queues.aggregate(state) : queues.intake(state));
}

/** Queues a chart, unless it is done or under way. One that failed or was cancelled starts again. */
export async function startChart(
  services: Services,
  id: string,
  input: { upload: Upload } | { task: Task },
  follower?: Item,
): Promise<Status> {
  const { storage, charts, queues, metrics } = services;
  if (await storage.has(keys.result(id))) {
    await charts.forget(id, ["failed", "cancelled"]);
    return "done";
  }
  const { status, started } = await charts.open(id, input, follower);
  if (started) {
    metrics.accepted.inc();
    await ("task" in input ? queues.aggregate(started) : queues.intake(started));
  } else {
    await nudgeChart(services, id);
  }
  return status;
}

/** Ends a chart once. Samplers hear of it and hang up; jobs that have not started are removed. */
export async function endChart(
  services: Services,
  attempt: Attempt,
  ending: { result: Result } | { failure: Failure } | "cancelled",
): Promise<void> {
  const { storage, charts, queues, metrics, log } = services;
  const { result, failure }: { result?: Result; failure?: Failure } = ending === "cancelled" ? {} : ending;
  const status = result ? "done" : failure ? "failed" : "cancelled";
  if (result) await putJson(storage, keys.result(attempt.id), result);
  const ended = await charts.end(attempt, status, failure);
  if (!ended) return;
  metrics.countEnding(status, (Date.now() - ended.opened) / 1000, result, failure);
  log[failure ? "warn" : "info"](
    { chart: attempt.id, status, stop: result?.stop, samples: result?.samples, failure },
    "chart ended",
  );
  await queues.removeSamples(attempt, ended.drawn);
}

export async function reportChart({ charts, storage }: Services, id: string): Promise<ChartReport | undefined> {
  const view = await charts.view(id);
  // A result that was stored just after a cancel does not undo it.
  const result = !view || view.status === "done" ? await getJson<Result>(storage, keys.result(id)) : undefined;
  if (result) return { id, status: "done", result: upgraded(result) };
  return view && { id, status: view.status, result: view.interim ?? null, error: view.failure };
}
