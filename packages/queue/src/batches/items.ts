import {
  chartIdOf,
  type Failure,
  type Forecast,
  notInStorage,
  stopsEverything,
  taskOf,
  VERSION,
} from "@unchart/pipeline";
import { getJson, putJson } from "@unchart/storage";
import { fenced } from "../holds/fence.ts";
import { batchHolder } from "../holds/marks.ts";
import { endChart, startChart } from "../lifecycle.ts";
import { noteDocument } from "../review/recount.ts";
import type { Services } from "../services.ts";
import {
  BATCH_VERSION,
  batchKeys,
  type Input,
  type Outcome,
  planFor,
  readFigure,
  readInput,
  readOutcome,
} from "./records.ts";
import { markChanged } from "./results.ts";
import { type BatchState, type Item, laneOf } from "./store.ts";

export function emptyOutcome(input: Input, status: Outcome["status"]): Outcome {
  return { version: BATCH_VERSION, input, status, pages: 0, entries: 0, figures: [], failures: [] };
}

/** Counts an input whose outcome is stored, and queues its charts or entries. */
export async function settleInput(services: Services, item: Item, outcome: Outcome): Promise<void> {
  const { batches, metrics, log } = services;
  const { status, figures, entries, pages, failures } = outcome;
  const record = (await batches.record(item.id))!;
  const forecasts = figures.flatMap(({ figure, forecast, release }): [string, Forecast][] =>
    forecast ? [[chartIdOf(figure.hash, planFor(record, { release })), forecast]] : [],
  );
  for (const [index, { replaced }] of figures.entries())
    if (replaced) await batches.dropChart({ id: item.id, key: `${item.key}-${index}` });
  await noteDocument(services, item, outcome);
  const isNews = await batches.settleInput(
    item,
    status,
    { figures: figures.length, entries, pages, code: failures[0]?.code },
    forecasts,
  );
  if (!isNews) return;
  const [failure] = failures;
  metrics.countInput(status, failure);
  if (failure) log.warn({ batch: item.id, item: item.key, failure }, "input failed");
}

export async function failInput(services: Services, item: Item, failure: Failure): Promise<void> {
  const { storage, batches } = services;
  if (!(await batches.stateFor(item))) return;
  const earlier = (await readOutcome(storage, item)) ?? emptyOutcome(await readInput(storage, item), "failed");
  const outcome: Outcome = { ...earlier, status: "failed", entries: 0, failures: [failure] };
  await putJson(fenced(services, batchHolder(item.id)), batchKeys.outcome(item), outcome);
  await settleInput(services, item, outcome);
}

/** A chart's input, with its outcome as it is stored now, and the chart's place among the figures. */
async function outcomeAround(
  { storage }: Services,
  { id, key }: Item,
): Promise<{ input: Item; outcome: Outcome | undefined; index: number }> {
  const [inputKey = "", index] = key.split("-");
  const input = { id, key: inputKey };
  return { input, outcome: await readOutcome(storage, input), index: Number(index) };
}

async function restoreItem(services: Services, item: Item): Promise<void> {
  const { storage, batches } = services;
  if (laneOf(item) === "input") {
    const outcome = await readOutcome(storage, item);
    return outcome ? settleInput(services, item, outcome) : batches.withdraw(item);
  }
  if (await markChanged(services, item)) return;
  const { outcome, index } = await outcomeAround(services, item);
  if (outcome?.figures[index]?.replaced) return batches.dropChart(item);
  const failure = await getJson<Failure>(storage, batchKeys.failure(item));
  await (failure ? batches.failChart(item, failure) : batches.withdraw(item));
}

/** A batch that stops gives up its charts. Their replies are kept, so whoever opens them next pays for none again. */
async function releaseChart(services: Services, item: Item, chartId: string, state: BatchState): Promise<void> {
  const owned = await services.charts.ownedBy(chartId, item.id);
  // Calls under way in a paused batch are paid for, so they may finish.
  if (owned && state === "paused") return;
  if (owned) await endChart(services, owned, "cancelled");
  await services.batches.withdraw(item);
}

/**
 * A chart that an earlier release left unfinished cannot go on, since its measurement is that release's. It leaves
 * the batch, and its input goes back to intake, whose figures take its place.
 */
async function replaceChart(services: Services, item: Item): Promise<void> {
  const { batches } = services;
  const { input, outcome, index } = await outcomeAround(services, item);
  if (outcome && !outcome.figures[index]?.replaced)
    await batches.reopenInput(input, { figures: outcome.figures.length, pages: outcome.pages }, VERSION);
  await batches.dropChart(item);
}

async function advanceChart(services: Services, item: Item, state: BatchState): Promise<void> {
  const { storage, batches, charts } = services;
  if (await markChanged(services, item)) return;
  const [record, found] = await Promise.all([batches.record(item.id), readFigure(storage, item)]);
  if (!record || !found) throw notInStorage("the chart's input");
  if (state === "running" && found.release !== VERSION) return replaceChart(services, item);
  const task = taskOf(found.figure, planFor(record, found));
  const failure = await charts.takeFailure(task.id, item);
  if (failure && !stopsEverything(failure) && state !== "deleted") {
    await putJson(fenced(services, batchHolder(item.id)), batchKeys.failure(item), failure);
    return batches.failChart(item, failure);
  }
  if (state !== "running") return releaseChart(services, item, task.id, state);
  if ((await startChart(services, task.id, { task }, item)) === "done") await markChanged(services, item);
}

/** Takes a running item's next step, whichever that is. It may be called at any time, and twice at once. */
export async function advanceItem(services: Services, item: Item): Promise<void> {
  const { batches, queues } = services;
  const state = await batches.stateFor(item);
  if (state === "restoring") return restoreItem(services, item);
  if (state && laneOf(item) === "chart") return advanceChart(services, item, state);
  await (state === "running" ? queues.input(item) : batches.withdraw(item));
}
