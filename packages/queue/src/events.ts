import type { Redis } from "ioredis";
import { PREFIX, patientCopy, SILENCE_MS } from "./redis.ts";

/** Each message is a chart's id. One may be lost in an outage, so listeners treat it as a hint. */
export const CHANNELS = { updated: `${PREFIX}:updated`, ended: `${PREFIX}:ended` } as const;

export interface Subscription {
  /** Calls `listener` at each message about the chart, until the function that it returns is called. */
  watch(id: string, listener: () => void): () => void;
  close(): void;
}

export async function subscribe(redis: Redis, channels: readonly (keyof typeof CHANNELS)[]): Promise<Subscription> {
  const listeners = new Map<string, Set<() => void>>();
  const connection = patientCopy(redis);
  connection.on("message", (_channel: string, id: string) => {
    for (const listener of listeners.get(id) ?? []) listener();
  });
  await connection.subscribe(...channels.map((name) => CHANNELS[name])).catch((error: unknown) => {
    connection.disconnect();
    throw error;
  });
  // A subscriber sends nothing else, and so would never notice a dead link.
  const pinging = setInterval(() => connection.status === "ready" && connection.ping().catch(() => {}), SILENCE_MS);
  return {
    watch(id, listener) {
      const own = listeners.get(id) ?? new Set();
      listeners.set(id, own.add(listener));
      return () => {
        if (own.delete(listener) && own.size === 0) listeners.delete(id);
      };
    },
    close() {
      clearInterval(pinging);
      connection.disconnect();
    },
  };
}
