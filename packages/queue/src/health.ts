import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isOutOfSpace, type Storage } from "@unchart/storage";
import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import pTimeout from "p-timeout";
import type { Logger } from "pino";
import { probeRedis, type RedisState, redisState } from "./redis-state.ts";

const FRESH_MS = 250;
const SLOWEST_WRITE_MS = 10_000;
const WAIT_FOR_SPACE_MS = 1000;
// A full disk still takes an empty file, so this is as large as a long reply. It is random, since some disks compress.
const PROBE = randomBytes(128 * 1024);

export const DEPENDENCIES = ["redis", "storage"] as const;

export type Dependency = (typeof DEPENDENCIES)[number];

/** Each probe has a key of its own, since some stores allow only one write a second to a key. */
async function probeStorage(storage: Storage): Promise<void> {
  const key = `health/${randomUUID()}`;
  await storage.put(key, PROBE);
  await storage.remove(key);
}

/** Lets all who ask at about the same time share one answer. */
function shared<T extends object>(ask: () => Promise<T>): (afresh?: boolean) => Promise<T> {
  const answers = new LRUCache<"latest", T>({ max: 1, ttl: FRESH_MS, fetchMethod: ask });
  return (afresh = false) => answers.forceFetch("latest", { forceRefresh: afresh });
}

/** Tells a fault of one job from an outage that fails them all. */
export class Health {
  /** The dependencies that refuse a write just now. */
  readonly outages: (afresh?: boolean) => Promise<Dependency[]>;
  readonly redisState: () => Promise<RedisState>;
  readonly #writes: Record<Dependency, () => Promise<unknown>>;
  readonly #down = new Set<Dependency>();
  readonly #log: Logger;

  constructor(redis: Redis, storage: Storage, log: Logger) {
    this.#log = log;
    this.#writes = {
      redis: () => probeRedis(redis),
      storage: () => probeStorage(storage),
    };
    this.redisState = shared(() => redisState(redis));
    this.outages = shared(async () => {
      await Promise.all(DEPENDENCIES.map((dependency) => this.#probe(dependency)));
      return DEPENDENCIES.filter((dependency) => this.#down.has(dependency));
    });
  }

  async #probe(dependency: Dependency): Promise<void> {
    try {
      await pTimeout(this.#writes[dependency](), { milliseconds: SLOWEST_WRITE_MS });
      if (this.#down.delete(dependency)) this.#log.info({ dependency }, "outage over");
    } catch (error) {
      if (!this.#down.has(dependency)) this.#log.error({ dependency, reason: (error as Error).message }, "outage");
      this.#down.add(dependency);
    }
  }

  /** Waits for the end of any outage, and says whether there was one. */
  async waitOutOutage(signal?: AbortSignal): Promise<boolean> {
    if ((await this.outages(true)).length === 0) return false;
    do await sleep(FRESH_MS, undefined, { signal });
    while ((await this.outages()).length > 0);
    return true;
  }

  /** Repeats an action for as long as outages fail it, and up to `tries` times for any other cause. */
  async outlast<T>(
    action: () => Promise<T>,
    { signal, tries = 1 }: { signal?: AbortSignal; tries?: number },
  ): Promise<T> {
    for (let failures = 0; ; ) {
      try {
        return await action();
      } catch (error) {
        if (await this.waitOutOutage(signal)) continue;
        // A disk may have room for the probe and none for this write.
        if (isOutOfSpace(error)) await sleep(WAIT_FOR_SPACE_MS, undefined, { signal });
        else if (++failures >= tries) throw error;
      }
    }
  }
}
