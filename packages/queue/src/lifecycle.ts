import { type Failure, keys, type Task } from "@unchart/pipeline";
import { getJson, putJson } from "@unchart/storage";
import type { Result } from "@unchart/table";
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

/** Queues a chart, unless it is done or under way. One that failed or was cancelled starts again. */
export async function startChart(
  services: Services,
  id: string,
  input: { upload: Upload } | { task: Task },
  follower?: Item,
): Promise<Status> {
  const { storage, charts, queues, metrics } = services;
  if (await storage.has(keys.result(id))) return "done";
  const { status, started } = await charts.open(id, input, follower);
  if (started) {
    metrics.accepted.inc();
    await ("task" in input ? queues.aggregate(started) : queues.intake(started));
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
  metrics.charts.inc({ status, stop: result?.stop ?? "none" });
  metrics.chartSeconds.observe((Date.now() - ended.opened) / 1000);
  if (result) metrics.countResult(result);
  log[failure ? "warn" : "info"](
    { chart: attempt.id, status, stop: result?.stop, samples: result?.samples, failure },
    "chart ended",
  );
  await queues.removeSamples(attempt, ended.drawn);
}

export async function reportChart({ charts, storage }: Services, id: string): Promise<ChartReport | undefined> {
  const view = await charts.view(id);
  const isOpen = view?.status === "queued" || view?.status === "running";
  const result = isOpen ? undefined : await getJson<Result>(storage, keys.result(id));
  if (result) return { id, status: "done", result };
  return view && { id, status: view.status, result: view.interim ?? null, error: view.failure };
}
