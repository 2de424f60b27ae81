import { advance, measurementFor } from "@unchart/pipeline";
import { type Attempt, endChart, type Running, type Services, startWorker } from "@unchart/queue";
import { startSweeping } from "./sweep.ts";

// Deciding is quick and holds the event loop; this only overlaps the waits for Redis and storage.
const CONCURRENCY = 16;

async function aggregate(services: Services, { id, attempt }: Attempt): Promise<void> {
  const { charts, queues, storage } = services;
  const state = await charts.state(id);
  if (state?.attempt !== attempt || !state.task) return;
  const evidence = { measurement: await measurementFor(state.task, storage), samples: state.samples };
  const { result, draws, failure } = advance(state.task, evidence, state.failures);
  if (failure) return endChart(services, state, { failure });
  if (result.stop) return endChart(services, state, { result });
  const isLatest = await charts.update(
    state,
    result,
    draws.map(({ number }) => number),
  );
  if (isLatest) await queues.sample(state, draws, state.samples.length === 0);
}

/** Recomputes a chart's consensus after each sample, and asks for more or ends the chart. */
export async function startAggregator(services: Services): Promise<Running> {
  const worker = await startWorker(services, "aggregate", CONCURRENCY, (attempt) => aggregate(services, attempt));
  const sweeper = startSweeping(services);
  return { close: () => sweeper.close().finally(worker.close) };
}
