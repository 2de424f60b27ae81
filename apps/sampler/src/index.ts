import { createSampler, failureOf, requireKey, type Sampler } from "@unchart/pipeline";
import { type Jobs, type Running, type Services, startWorker, subscribe } from "@unchart/queue";

async function drawSample(
  services: Services,
  sampler: Sampler,
  job: Jobs["sample"],
  signal: AbortSignal,
): Promise<void> {
  const { charts, queues, metrics } = services;
  const { model, number } = job.draw;
  const task = await charts.task(job);
  if (!task) return;
  let outcome: Parameters<typeof charts.record>[2];
  try {
    const drawn = await sampler(task, job.draw, signal);
    metrics.countSample(drawn);
    outcome = { sample: drawn.sample };
  } catch (error) {
    const failure = failureOf(error);
    metrics.samples.inc({ model, outcome: signal.aborted ? "cancelled" : "error" });
    // Thrown, an abort would count as a failure and be retried.
    if (signal.aborted) return;
    if (failure.code === "internal") throw error;
    outcome = { failure };
  }
  if (await charts.record(job, number, outcome)) await queues.aggregate(job);
}

/** Makes one model call for each job, and hangs up when its chart ends. */
export async function startSampler(services: Services): Promise<Running> {
  const { configuration, storage, redis } = services;
  requireKey(configuration);
  const sampler = createSampler(storage, configuration.resources);
  const endings = await subscribe(redis, ["ended"]);
  const worker = await startWorker(services, "sample", configuration.resources.concurrency, async (job) => {
    const call = new AbortController();
    // Listening starts before the chart is looked up, so that no ending falls between the two.
    const unwatch = endings.watch(job.id, () => call.abort());
    await drawSample(services, sampler, job, call.signal).finally(unwatch);
  });
  return { close: () => worker.close().finally(endings.close) };
}
