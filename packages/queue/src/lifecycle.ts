import { type Failure, keys, type Task } from "@unchart/pipeline";
import { getJson, putJson } from "@unchart/storage";
import { type Result, upgraded } from "@unchart/table";
import type { Item } from "./batches/store.ts";
import type { Attempt, Status, Upload } from "./chart-store.ts";
import { fenced, HolderDeleted } from "./holds/fence.ts";
import { holderOfChart } from "./holds/marks.ts";
import type { Services } from "./services.ts";
import { readSingle, type SingleRecord, singleKey } from "./singles/records.ts";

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
  if ("upload" in input) {
    const record: SingleRecord = { status: "open", upload: input.upload };
    await putJson(fenced(services, await holderOfChart(storage, id, undefined)), singleKey(id), record);
  }
  const { status, started } = await charts.open(id, input, follower);
  if (status === "done") {
    // It has ended just now, or else Redis remembers a result that has been erased.
    await charts.forget(id);
    return startChart(services, id, input, follower);
  }
  if (started) {
    metrics.accepted.inc();
    await ("task" in input ? queues.aggregate(started) : queues.intake(started));
  } else {
    await nudgeChart(services, id);
  }
  return status;
}

/** Storage hears of an ending before Redis does. */
async function storeEnding(
  services: Services,
  { id, attempt }: Attempt,
  batch: string | undefined,
  { result, failure }: { result?: Result; failure?: Failure },
): Promise<void> {
  if (batch && !result) return;
  const storage = fenced(services, await holderOfChart(services.storage, id, batch));
  const record: SingleRecord = { status: failure ? "failed" : "cancelled", attempt, failure };
  await (result ? putJson(storage, keys.result(id), result) : putJson(storage, singleKey(id), record));
  if (result && !batch) await storage.remove(singleKey(id));
}

/** Ends a chart once. Samplers hear of it and hang up; jobs that have not started are removed. */
export async function endChart(
  services: Services,
  attempt: Attempt,
  ending: { result: Result } | { failure: Failure } | "cancelled",
): Promise<void> {
  const { charts, queues, metrics, log } = services;
  const { result, failure }: { result?: Result; failure?: Failure } = ending === "cancelled" ? {} : ending;
  const status = result ? "done" : failure ? "failed" : "cancelled";
  const payer = await charts.payer(attempt);
  if (!payer) return;
  try {
    await storeEnding(services, attempt, payer.batch, { result, failure });
  } catch (error) {
    if (!(error instanceof HolderDeleted)) throw error;
    // The result has been taken back, so any follower must read the chart for itself.
    if (result) return endChart(services, attempt, "cancelled");
  }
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
  if (view && view.status !== "done")
    return { id, status: view.status, result: view.interim ?? null, error: view.failure };
  const result = await getJson<Result>(storage, keys.result(id));
  if (result) return { id, status: "done", result: upgraded(result) };
  const record = await readSingle(storage, id);
  if (record?.status === "open") return { id, status: "queued", result: null };
  return record && { id, status: record.status, result: null, error: record.failure };
}
