import {
  createCaller,
  createSampler,
  failureOf,
  requireKey,
  requireServer,
  type Sampler,
  settingsUnder,
  stemOf,
  stopsEverything,
  type Task,
} from "@unchart/pipeline";
import {
  holderOfChart,
  type Jobs,
  type Running,
  type Services,
  sharedPacer,
  startWorker,
  subscribe,
  takeBackIfDeleted,
} from "@unchart/queue";
import { limiting, timing } from "./callers.ts";
import { ledgersOf } from "./ledgers.ts";
import { throughOutages } from "./outages.ts";

const TRIES_TO_KEEP = 4;
// The extra jobs fetch images and store replies, so that no call waits for that.
const JOBS_PER_CALL = 1.2;

const payers = new WeakMap<Task, string>();

interface Signals {
  ended: AbortSignal;
  draining: AbortSignal;
}

/** A reply may be stored long after it was asked for, when its batch or chart has been deleted and swept. */
function takeBackLateReply(services: Services, { id, figure }: Task, batch: string | undefined): Promise<boolean> {
  return services.health.outlast(
    async () => takeBackIfDeleted(services, await holderOfChart(services.storage, id, batch), stemOf(figure.hash)),
    { tries: TRIES_TO_KEEP },
  );
}

async function drawSample(
  services: Services,
  sampler: Sampler,
  job: Jobs["sample"],
  { ended, draining }: Signals,
): Promise<void> {
  const { charts, batches, queues, metrics, log } = services;
  const { model, number } = job.draw;
  const { task, batch } = (await charts.taskFor(job, number)) ?? {};
  // A repeated job must not ask again for a reply that was unusable. The job before it may have died before this step.
  if (!task) return queues.aggregate(job);
  if (batch) payers.set(task, batch);
  let outcome: Parameters<typeof charts.record>[2];
  try {
    requireServer(services.configuration, model);
    // The prices are the API's, and this process's own cap in dollars rests on them.
    settingsUnder(services.configuration.resources, task.settings);
    const drawn = await sampler(task, job.draw, ended, AbortSignal.any([ended, draining])).finally(() =>
      takeBackLateReply(services, task, batch),
    );
    metrics.countSample(drawn);
    outcome = { sample: drawn.sample };
  } catch (error) {
    const failure = failureOf(error);
    // Thrown, an abort would count as a failure and be retried.
    if (ended.aborted) return metrics.samples.inc({ model, outcome: "cancelled" });
    if (failure.code === "internal") throw error;
    if (failure.code !== "paused") {
      metrics.samples.inc({ model, outcome: "error" });
      log.warn({ chart: job.id, batch, model, failure }, "sample failed");
      if (batch && stopsEverything(failure)) await batches.control(batch, "paused", {}, failure);
    }
    outcome = { failure };
  }
  if (await charts.record(job, number, outcome)) await queues.aggregate(job);
}

/** A reply has been paid for, so it is held through an outage, and through a drain too. */
function keeping({ storage, health }: Services): Services["storage"] {
  return {
    ...storage,
    put: (key, content) => health.outlast(() => storage.put(key, content), { tries: TRIES_TO_KEEP }),
  };
}

/** Makes one model call for each job, and hangs up when its chart ends. */
export async function startSampler(services: Services): Promise<Running> {
  const { configuration, redis } = services;
  const { resources } = configuration;
  requireKey(configuration);
  const ledgerOf = ledgersOf(services);
  const caller = createCaller(resources, sharedPacer(redis), (task) => ledgerOf(payers.get(task)));
  const sampler = createSampler(
    keeping(services),
    resources,
    throughOutages(services, (task) => payers.get(task), limiting(resources.concurrency, timing(services, caller))),
  );
  const endings = await subscribe(redis, ["ended"]);
  const jobsAtOnce = Math.floor(resources.concurrency * JOBS_PER_CALL);
  const worker = await startWorker(services, "sample", jobsAtOnce, async (job, draining) => {
    const call = new AbortController();
    // Listening starts before the chart is looked up, so that no ending falls between the two.
    const unwatch = endings.watch(job.id, () => call.abort());
    await drawSample(services, sampler, job, { ended: call.signal, draining }).finally(unwatch);
  });
  return { close: () => worker.close().finally(endings.close) };
}
