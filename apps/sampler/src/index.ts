import {
  createCaller,
  createSampler,
  failureOf,
  type Ledger,
  requireKey,
  requireServer,
  type Sampler,
  stopsEverything,
  type Task,
} from "@unchart/pipeline";
import {
  batchLedger,
  type Jobs,
  type Running,
  type Services,
  sharedPacer,
  startWorker,
  subscribe,
} from "@unchart/queue";

const ledgers = new WeakMap<Task, Ledger>();

async function drawSample(
  services: Services,
  sampler: Sampler,
  job: Jobs["sample"],
  signal: AbortSignal,
): Promise<void> {
  const { charts, batches, queues, metrics } = services;
  const { model, number } = job.draw;
  const { task, batch } = (await charts.task(job)) ?? {};
  if (!task) return;
  if (batch) ledgers.set(task, batchLedger(batches, batch));
  let outcome: Parameters<typeof charts.record>[2];
  try {
    requireServer(services.configuration, model);
    const drawn = await sampler(task, job.draw, signal);
    metrics.countSample(drawn);
    outcome = { sample: drawn.sample };
  } catch (error) {
    const failure = failureOf(error);
    const wasMade = failure.code !== "paused";
    if (wasMade) metrics.samples.inc({ model, outcome: signal.aborted ? "cancelled" : "error" });
    // Thrown, an abort would count as a failure and be retried.
    if (signal.aborted) return;
    if (failure.code === "internal") throw error;
    if (batch && wasMade && stopsEverything(failure)) await batches.control(batch, "paused", {}, failure);
    outcome = { failure };
  }
  if (await charts.record(job, number, outcome)) await queues.aggregate(job);
}

/** Makes one model call for each job, and hangs up when its chart ends. */
export async function startSampler(services: Services): Promise<Running> {
  const { configuration, storage, redis } = services;
  requireKey(configuration);
  const caller = createCaller(configuration.resources, sharedPacer(services.batches), (task) => ledgers.get(task));
  const sampler = createSampler(storage, configuration.resources, caller);
  const endings = await subscribe(redis, ["ended"]);
  const worker = await startWorker(services, "sample", configuration.resources.concurrency, async (job) => {
    const call = new AbortController();
    // Listening starts before the chart is looked up, so that no ending falls between the two.
    const unwatch = endings.watch(job.id, () => call.abort());
    await drawSample(services, sampler, job, call.signal).finally(unwatch);
  });
  return { close: () => worker.close().finally(endings.close) };
}
