import { type Failure, failureOf, isFinal } from "@unchart/pipeline";
import { type Job, WaitingError, Worker } from "bullmq";
import { failInput } from "./batches/items.ts";
import { endChart } from "./lifecycle.ts";
import { JOB_ATTEMPTS, type Jobs } from "./queues.ts";
import { PREFIX, patientCopy } from "./redis.ts";
import type { Running, Services } from "./services.ts";

// A dead worker's jobs move on within a lock and two checks. Heavy work is in child processes, so locks get renewed.
const TIMERS = { lockDuration: 8000, stalledInterval: 1000, runRetryDelay: 500, drainDelay: 2 };
// The quarantine, not BullMQ, decides when a job has stalled too often.
const MOST_STALLS = 1000;

/** `draining` asks a job to stop if it can do so at no loss. It then goes back to its queue. */
export type Work<Data> = (data: Data, draining: AbortSignal) => Promise<void>;

function giveUp(services: Services, job: Jobs[keyof Jobs], failure: Failure): Promise<void> {
  return "key" in job ? failInput(services, job, failure) : endChart(services, job, { failure });
}

function subjectOf(job: Jobs[keyof Jobs]): object {
  return "key" in job ? { batch: job.id, item: job.key } : { chart: job.id };
}

/** BullMQ asks a Redis that refuses writes for jobs again and again, with no pause between. */
function restDuringOutages(worker: Worker, { health, log }: Services, closing: AbortSignal): void {
  let isResting = false;
  worker.on("error", async ({ message }) => {
    log.debug({ stage: worker.name, reason: message }, "worker error");
    if (isResting || !/^(?:OOM|READONLY|MISCONF)\b/.test(message)) return;
    isResting = true;
    await worker.pause(true);
    await health.waitOutOutage(closing).catch(() => {});
    isResting = false;
    if (!closing.aborted) await worker.resume();
  });
}

/** Runs a queue's jobs. An outage only delays them; one that keeps throwing otherwise fails its chart or input. */
export async function startWorker<Name extends keyof Jobs>(
  services: Services,
  stage: Name,
  concurrency: number,
  work: Work<Jobs[Name]>,
): Promise<Running> {
  const { redis, index, health, quarantine, metrics, log } = services;
  const closing = new AbortController();

  // BullMQ passes the signal only to a function that declares three parameters.
  async function process(job: Job<Jobs[Name]>, token?: string, signal?: AbortSignal): Promise<void> {
    const { id, data, attemptsMade, stalledCounter } = job;
    const stopTimer = metrics.stageSeconds.startTimer({ stage });
    const run = (): Promise<void> => health.outlast(() => index.ready().then(() => work(data, signal!)), { signal });
    if (stalledCounter > 0) {
      metrics.stalls.inc({ stage });
      log.warn({ ...subjectOf(data), stage, stalls: stalledCounter }, "job taken over");
    }
    try {
      // A call spends its time waiting, and calls made one at a time would hold up all the rest.
      await (stage === "sample" ? run() : quarantine.run(`${stage}-${id}`, stalledCounter, run));
    } catch (error) {
      if (closing.signal.aborted) {
        await job.moveToWait(token);
        throw new WaitingError();
      }
      const failure = failureOf(error);
      log.warn({ ...subjectOf(data), stage, reason: failure.message }, "job failed");
      if (!isFinal(error) && attemptsMade + 1 < JOB_ATTEMPTS) throw error;
      await giveUp(services, data, failure);
    } finally {
      stopTimer();
    }
  }

  const connection = patientCopy(redis);
  const options = { connection, prefix: PREFIX, concurrency, maxStalledCount: MOST_STALLS, ...TIMERS };
  const worker = new Worker<Jobs[Name]>(stage, process, options);
  restDuringOutages(worker, services, closing.signal);
  await worker.waitUntilReady();
  log.info({ stage, concurrency }, "worker ready");
  return {
    async close() {
      closing.abort();
      worker.cancelAllJobs();
      await worker.close(redis.status !== "ready");
      connection.disconnect();
    },
  };
}
