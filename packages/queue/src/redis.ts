import { UnchartError } from "@unchart/pipeline";
import { Redis, type RedisOptions } from "ioredis";
import type { Logger } from "pino";
import { isSentinelUrl, sentinelOptions } from "./redis-url.ts";

/** The braces keep all keys in one slot of a cluster, so that a script may touch several. */
export const PREFIX = "{unchart}";

const LONGEST_RECONNECT_WAIT_MS = 1000;
// A link that is cut with no notice stays open, so one that leaves a command unanswered this long is made anew.
export const SILENCE_MS = 5000;

/** Sends the commands of one turn of the event loop in one write. ioredis's own pipelining costs what it saves. */
class GatheringRedis extends Redis {
  override sendCommand(...command: Parameters<Redis["sendCommand"]>): unknown {
    const { stream } = this;
    if (this.status === "ready" && !stream.writableCorked) {
      stream.cork();
      setImmediate(() => stream.uncork());
    }
    return super.sendCommand(...command);
  }
}

function reconnectWait(tries: number): number {
  return Math.min(tries * 100, LONGEST_RECONNECT_WAIT_MS);
}

/** A connection whose commands fail at once while Redis is away, instead of piling up. */
export async function connectRedis(url: string, log?: Logger): Promise<Redis> {
  let hasConnected = false;
  const options = {
    lazyConnect: true,
    enableOfflineQueue: false,
    // With any retry, ioredis never answers an INFO that was sent on a link which closed before it was ready.
    maxRetriesPerRequest: 0,
    socketTimeout: SILENCE_MS,
    retryStrategy: reconnectWait,
    // A first connection fails when no Sentinel answers. A later one waits for them.
    sentinelRetryStrategy: (tries) => (hasConnected ? reconnectWait(tries) : null),
    // After a failover the old primary stays up as a replica, and its address leads to the new one.
    reconnectOnError: ({ message }) => /\bREADONLY\b/.test(message),
  } satisfies RedisOptions;
  const redis = isSentinelUrl(url)
    ? new GatheringRedis({ ...(sentinelOptions(url) as object), ...options })
    : new GatheringRedis(url, options);
  let trouble: Error | undefined;
  redis.on("error", (error: Error) => {
    if (!trouble && redis.status === "reconnecting") log?.warn({ reason: error.message }, "Redis is unreachable");
    trouble = error;
  });
  redis.on("ready", () => {
    hasConnected = true;
    trouble = undefined;
  });
  try {
    await redis.connect();
    return redis;
  } catch (error) {
    redis.disconnect();
    const { host, port, path, sentinels, name } = redis.options;
    const place = sentinels ? `the primary "${name}" of its Sentinels` : (path ?? `${host}:${port}`);
    const reason = trouble?.message || (error as Error).message;
    throw new UnchartError("redis-unreachable", `cannot reach Redis at ${place}: ${reason}`);
  }
}

/** A second connection that waits for Redis to come back, as workers and subscribers must. */
export function patientCopy(redis: Redis): Redis {
  const copy = new GatheringRedis({
    ...(redis.options as object),
    lazyConnect: false,
    enableOfflineQueue: true,
    maxRetriesPerRequest: null,
  });
  // The first connection reports the outage for all of them.
  return copy.on("error", () => {});
}
