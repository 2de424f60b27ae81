import type { Draw } from "@unchart/pipeline";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Item } from "./batches/store.ts";
import type { Attempt } from "./chart-store.ts";
import { PREFIX } from "./redis.ts";

/** What a job carries in each queue. The rest is in the chart's hash, and images are in storage. */
export interface Jobs {
  intake: Attempt;
  input: Item;
  sample: Attempt & { draw: Draw };
  aggregate: Attempt;
}

export const STAGES = ["intake", "input", "sample", "aggregate"] as const satisfies (keyof Jobs)[];

/** For passing faults of our own. An outage uses up none, and model calls have their own retries. */
export const JOB_ATTEMPTS = 7;

function sampleJobId({ id, attempt }: Attempt, number: number): string {
  return `sample-${id}-${attempt}-${number}`;
}

/** Adding a job that is waiting or running already does nothing. */
export class Queues {
  readonly byName: { [Name in keyof Jobs]: Queue<Jobs[Name]> };

  constructor(connection: Redis) {
    const options = {
      connection,
      prefix: PREFIX,
      streams: { events: { maxLen: 100 } },
      defaultJobOptions: {
        attempts: JOB_ATTEMPTS,
        backoff: { type: "exponential", delay: 500 },
        removeOnComplete: true,
        removeOnFail: true,
      },
    };
    this.byName = {
      intake: new Queue("intake", options),
      input: new Queue("input", options),
      sample: new Queue("sample", options),
      aggregate: new Queue("aggregate", options),
    };
    // The connection reports an outage once; unheard, each queue would print it on every retry.
    for (const queue of Object.values(this.byName)) queue.on("error", () => {});
  }

  async intake({ id, attempt }: Attempt): Promise<void> {
    await this.byName.intake.add("intake", { id, attempt }, { jobId: `intake-${id}-${attempt}` });
  }

  async input({ id, key }: Item): Promise<void> {
    await this.byName.input.add("input", { id, key }, { jobId: `input-${id}-${key}` });
  }

  /** One run for a chart at a time, and one more after it if it was asked for meanwhile. */
  async aggregate({ id, attempt }: Attempt): Promise<void> {
    const deduplication = { id: `${id}-${attempt}`, keepLastIfActive: true };
    await this.byName.aggregate.add("aggregate", { id, attempt }, { deduplication });
  }

  /** A chart's first samples wait behind those of charts under way, so that few are half done at once. */
  async sample({ id, attempt }: Attempt, draws: readonly Draw[], isFirst: boolean): Promise<void> {
    const jobs = draws.map((draw) => ({
      name: "sample",
      data: { id, attempt, draw },
      opts: { jobId: sampleJobId({ id, attempt }, draw.number), priority: Number(isFirst) },
    }));
    await this.byName.sample.addBulk(jobs);
  }

  async removeSamples(attempt: Attempt, numbers: readonly number[]): Promise<void> {
    await Promise.all(numbers.map((number) => this.byName.sample.remove(sampleJobId(attempt, number))));
  }

  async load(stage: keyof Jobs): Promise<Record<"waiting" | "active" | "delayed", number>> {
    const counts = await this.byName[stage].getJobCounts("waiting", "prioritized", "active", "delayed");
    const { waiting = 0, prioritized = 0, active = 0, delayed = 0 } = counts;
    return { waiting: waiting + prioritized, active, delayed };
  }

  /** In seconds. */
  async longestWait(stage: keyof Jobs): Promise<number> {
    const firsts = await this.byName[stage].getJobs(["waiting", "prioritized"], 0, 0, true);
    return Math.max(0, ...firsts.map((job) => (job ? (Date.now() - job.timestamp) / 1000 : 0)));
  }

  async close(): Promise<void> {
    await Promise.all(Object.values(this.byName).map((queue) => queue.close()));
  }
}
