import { type Failure, failureOf } from "@unchart/pipeline";
import { type Job, Worker } from "bullmq";
import { failInput } from "./batches/items.ts";
import { endChart } from "./lifecycle.ts";
import { JOB_ATTEMPTS, type Jobs } from "./queues.ts";
import { PREFIX, patientCopy } from "./redis.ts";
import type { Running, Services } from "./services.ts";

// Short enough that a dead worker's jobs move on within 15 s. Heavy work is in child processes, so locks get renewed.
const TIMERS = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 100 };

function giveUp(services: Services, job: Jobs[keyof Jobs], failure: Failure): Promise<void> {
  return "key" in job ? failInput(services, job, failure) : endChart(services, job, { failure });
}

/** Runs a queue's jobs. One that keeps throwing fails its chart or input. */
export async function startWorker<Name extends keyof Jobs>(
  services: Services,
  stage: Name,
  concurrency: number,
  work: (data: Jobs[Name]) => Promise<void>,
): Promise<Running> {
  const { redis, metrics, log } = services;
  const process = async ({ data, attemptsMade }: Job<Jobs[Name]>): Promise<void> => {
    const stopTimer = metrics.stageSeconds.startTimer({ stage });
    try {
      await work(data);
    } catch (error) {
      const failure = failureOf(error);
      log.warn({ chart: data.id, stage, reason: failure.message }, "job failed");
      if (attemptsMade + 1 < JOB_ATTEMPTS) throw error;
      await giveUp(services, data, failure);
    } finally {
      stopTimer();
    }
  };
  const connection = patientCopy(redis);
  const worker = new Worker<Jobs[Name]>(stage, process, { connection, prefix: PREFIX, concurrency, ...TIMERS });
  worker.on("error", (error) => log.debug({ stage, reason: error.message }, "worker error"));
  await worker.waitUntilReady();
  log.info({ stage, concurrency }, "worker ready");
  return {
    async close() {
      // Without Redis no job can finish, so there is nothing to wait for.
      await worker.close(redis.status !== "ready");
      connection.disconnect();
    },
  };
}
