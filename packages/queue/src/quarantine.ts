import { UnchartError } from "@unchart/pipeline";
import type { Redis } from "ioredis";
import { PREFIX } from "./redis.ts";

const STALLS_OF_A_SUSPECT = 2;
const DEATHS_ALONE = 2;
const SECONDS_REMEMBERED = 86_400;

/**
 * Finds the job that kills its process. All the jobs that ran beside it stall as often as it does, so a job that
 * keeps stalling runs with no other, and only deaths there count against it.
 */
export class Quarantine {
  readonly #redis: Redis;
  readonly #together = new Set<Promise<void>>();
  #lastSuspect: Promise<void> = Promise.resolve();

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  run(job: string, stalls: number, work: () => Promise<void>): Promise<void> {
    return stalls < STALLS_OF_A_SUSPECT ? this.#withOthers(work) : this.#alone(() => this.#counted(job, work));
  }

  async #withOthers(work: () => Promise<void>): Promise<void> {
    await this.#lastSuspect;
    const working = work();
    this.#together.add(working);
    await working.finally(() => this.#together.delete(working));
  }

  #alone(work: () => Promise<void>): Promise<void> {
    const working = this.#lastSuspect.then(() => Promise.allSettled(this.#together)).then(work);
    this.#lastSuspect = working.catch(() => {});
    return working;
  }

  async #counted(job: string, work: () => Promise<void>): Promise<void> {
    const key = `${PREFIX}:deaths:${job}`;
    const deaths = Number(await this.#redis.get(key));
    try {
      if (deaths >= DEATHS_ALONE) throw new UnchartError("crashed", "the worker dies whenever it takes this on");
      await this.#redis.set(key, deaths + 1, "EX", SECONDS_REMEMBERED);
      await work();
    } finally {
      await this.#redis.del(key);
    }
  }
}
