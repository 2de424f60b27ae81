import type { Configuration } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import type { Redis } from "ioredis";
import { type Logger, pino } from "pino";
import { BatchStore } from "./batches/store.ts";
import { ChartStore } from "./chart-store.ts";
import { Metrics } from "./metrics.ts";
import { Queues } from "./queues.ts";
import { connectRedis } from "./redis.ts";

/** Something started that can be stopped. */
export interface Running {
  close(): Promise<void>;
}

/** What the roles of one process share. */
export interface Services extends Running {
  configuration: Configuration;
  storage: Storage;
  redis: Redis;
  charts: ChartStore;
  batches: BatchStore;
  queues: Queues;
  metrics: Metrics;
  log: Logger;
}

export async function openServices(
  configuration: Configuration,
  storage: Storage,
  redisUrl: string,
  logLevel: string,
): Promise<Services> {
  const log = pino({
    level: logLevel,
    formatters: { level: (level) => ({ level }) },
    timestamp: pino.stdTimeFunctions.isoTime,
  });
  const redis = await connectRedis(redisUrl, log);
  const queues = new Queues(redis);
  const close = async (): Promise<void> => {
    await queues.close();
    redis.disconnect();
  };
  return {
    configuration,
    storage,
    redis,
    charts: new ChartStore(redis),
    batches: new BatchStore(redis),
    queues,
    metrics: new Metrics(),
    log,
    close,
  };
}
