import { advance, measurementFor, stopsEverything } from "@unchart/pipeline";
import {
  type Attempt,
  endChart,
  type Running,
  recountCorrected,
  restoreMissing,
  type Services,
  saveChangedBatches,
  startWorker,
} from "@unchart/queue";
import { driveBatches } from "./admission.ts";
import { collect } from "./collect.ts";
import { sendNotices } from "./notices.ts";
import { repeat } from "./repeat.ts";
import { sweep } from "./sweep.ts";

// Deciding is quick and holds the event loop; this only overlaps the waits for Redis and storage.
const CONCURRENCY = 16;
const DAY_MS = 86_400_000;

async function aggregate(services: Services, { id, attempt }: Attempt): Promise<void> {
  const { charts, batches, queues, storage } = services;
  const state = await charts.state(id);
  if (state?.attempt !== attempt || !state.task) return;
  const evidence = { measurement: await measurementFor(state.task, storage), samples: state.samples };
  // A cap may come at any time, and under one no call is made ahead of need.
  const isCapped = state.batch !== undefined && (await batches.hasCap(state.batch));
  const task = isCapped ? { ...state.task, settings: { ...state.task.settings, lookahead: 0 } } : state.task;
  const { result, draws, failure } = advance(task, evidence, state.failures);
  const isHeld = failure && state.batch && stopsEverything(failure);
  if (failure && !isHeld) return endChart(services, state, { failure });
  // Its batch has paused and will open it again, but first the calls under way may finish, being paid for.
  if (isHeld && draws.length === 0) return endChart(services, state, "cancelled");
  if (result.stop) return endChart(services, state, { result });
  const isLatest = await charts.update(
    state,
    result,
    draws.map(({ number }) => number),
  );
  if (isLatest) await queues.sample(state, draws, state.samples.length === 0);
}

/** Recomputes a chart's consensus after each sample, and asks for more or ends the chart. Also runs the batches. */
export async function startAggregator(services: Services): Promise<Running> {
  const worker = await startWorker(services, "aggregate", CONCURRENCY, (attempt) => aggregate(services, attempt));
  const chores = [
    repeat(services, "sweep", 2000, sweep),
    repeat(services, "admit", 100, driveBatches),
    repeat(services, "check", 2000, ({ index }) => index.check()),
    // A Redis that was out of use for a while has not restarted, and yet lacks the work accepted meanwhile.
    repeat(services, "restore", DAY_MS, restoreMissing),
    repeat(services, "save", 1000, saveChangedBatches),
    repeat(services, "recount", 500, recountCorrected),
    repeat(services, "notify", 500, sendNotices),
    repeat(services, "collect", 1000, collect),
  ];
  return {
    async close() {
      await Promise.all(chores.map((chore) => chore.close()));
      await worker.close();
    },
  };
}
