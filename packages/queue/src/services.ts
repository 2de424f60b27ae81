import { type Configuration, UnchartError } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { BatchStore } from "./batches/store.ts";
import { catchUp } from "./catch-up.ts";
import { ChartStore } from "./chart-store.ts";
import { Health } from "./health.ts";
import { IndexGuard } from "./index-guard.ts";
import { openLog } from "./log.ts";
import { Metrics } from "./metrics.ts";
import { Quarantine } from "./quarantine.ts";
import { Queues } from "./queues.ts";
import { connectRedis } from "./redis.ts";
import { findRefusal } from "./redis-access.ts";

/** Something started that can be stopped. */
export interface Running {
  close(): Promise<void>;
}

/** What the roles of one process share. */
export interface Services extends Running {
  configuration: Configuration;
  storage: Storage;
  redis: Redis;
  index: IndexGuard;
  charts: ChartStore;
  batches: BatchStore;
  queues: Queues;
  health: Health;
  quarantine: Quarantine;
  metrics: Metrics;
  log: Logger;
}

export async function openServices(
  configuration: Configuration,
  storage: Storage,
  redisUrl: string,
  logLevel: string,
): Promise<Services> {
  const log = openLog(logLevel);
  const redis = await connectRedis(redisUrl, log);
  const health = new Health(redis, storage, log);
  try {
    const refusal = await findRefusal(redis);
    if (refusal) throw new UnchartError("bad-usage", `Redis: ${refusal.text}. To mend it, ${refusal.remedy}`);
    for (const { risk, remedy } of (await health.redisState()).risks) log.warn({ remedy }, risk);
  } catch (error) {
    redis.disconnect();
    throw error;
  }
  const queues = new Queues(redis);
  const close = async (): Promise<void> => {
    await queues.close();
    redis.disconnect();
  };
  // Catching up is the one thing that uses the index before it can be trusted.
  const index = new IndexGuard(redis, () => catchUp({ ...services, batches: new BatchStore(redis, async () => {}) }));
  const services: Services = {
    configuration,
    storage,
    redis,
    index,
    charts: new ChartStore(redis),
    batches: new BatchStore(redis, () => index.ready()),
    queues,
    health,
    quarantine: new Quarantine(redis),
    metrics: new Metrics(configuration.settings, health),
    log,
    close,
  };
  return services;
}
