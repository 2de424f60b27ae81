import { setTimeout as sleep } from "node:timers/promises";
import type { Running, Services } from "@unchart/queue";

/** Does a chore again and again, with a rest between. Each is safe to run in many processes at once. */
export function repeat(
  services: Services,
  chore: string,
  restMs: number,
  work: (services: Services, signal: AbortSignal) => Promise<void>,
): Running {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function run(): Promise<void> {
    while (!signal.aborted) {
      await services.index
        .ready()
        .then(() => work(services, signal))
        .catch((error: Error) => {
          // The connection reports an outage of Redis itself.
          const isNews = services.redis.status === "ready" && !signal.aborted;
          services.log[isNews ? "warn" : "debug"]({ chore, reason: error.message }, "chore failed");
        });
      await sleep(restMs, undefined, { signal }).catch(() => {});
    }
  }
  const running = run();
  return {
    close() {
      stopping.abort();
      return running;
    },
  };
}
