import { randomUUID } from "node:crypto";
import { VERSION } from "@unchart/pipeline";
import type { Redis } from "ioredis";
import { PREFIX } from "./redis.ts";
import { probeRedis } from "./redis-state.ts";

/** Names the run of the Redis server, and our release, for which the index was last compared with storage. */
const CHECKED = `${PREFIX}:checked`;

/** Keeps a process from acting on what Redis says until that has been compared with storage. */
export class IndexGuard {
  readonly #redis: Redis;
  readonly #catchUp: () => Promise<void>;
  /** Stands for the run of a server that does not name it. */
  #connection = randomUUID();
  #checking: Promise<void> | undefined;
  #isTrusted = false;

  constructor(redis: Redis, catchUp: () => Promise<void>) {
    this.#redis = redis;
    this.#catchUp = catchUp;
    redis.on("close", () => {
      this.#connection = randomUUID();
      this.#isTrusted = false;
    });
  }

  /** Costs nothing but once on each connection, since a restart or a failover ends them all. */
  async ready(): Promise<void> {
    while (!this.#isTrusted) await this.check();
  }

  /** Also finds a Redis that has been emptied under a live connection. */
  check(): Promise<void> {
    this.#checking ??= this.#compare().finally(() => {
      this.#checking = undefined;
    });
    return this.#checking;
  }

  /** For one who has found the index to be behind. The next check compares all of it. */
  async distrust(): Promise<void> {
    await this.#redis.del(CHECKED);
  }

  async #compare(): Promise<void> {
    const connection = this.#connection;
    const [info, checked] = await Promise.all([this.#redis.info("server"), this.#redis.get(CHECKED)]);
    const stamp = `${/^run_id:(\w+)/m.exec(info)?.[1] ?? connection} ${VERSION}`;
    if (checked !== stamp) {
      this.#isTrusted = false;
      await probeRedis(this.#redis);
      await this.#catchUp();
      await this.#redis.set(CHECKED, stamp);
    }
    this.#isTrusted = connection === this.#connection;
  }
}
