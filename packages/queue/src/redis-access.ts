import type { Redis } from "ioredis";
import { CHANNELS } from "./events.ts";
import { PREFIX } from "./redis.ts";
import { probeRedis } from "./redis-state.ts";

const ACL_RULES = `+@all -@dangerous +info ~${PREFIX}:* &${PREFIX}:*`;

/** A refusal that waiting does not mend. */
export interface Refusal {
  text: string;
  remedy: string;
}

function refusalOf({ message }: Error): Refusal | undefined {
  if (/^NOPERM\b/.test(message)) return { text: message, remedy: `give its user the ACL rules ${ACL_RULES}` };
  const [, node] = /^MOVED \d+ (\S+)/.exec(message) ?? [];
  if (!node) return undefined;
  return {
    text: `this is a node of a cluster, and another holds unchart's keys (${message})`,
    remedy: `name ${node} instead, or better a Redis that is not in cluster mode`,
  };
}

async function trySubscribing(redis: Redis): Promise<void> {
  const subscriber = redis.duplicate().on("error", () => {});
  try {
    await subscriber.connect();
    await subscriber.subscribe(...Object.values(CHANNELS));
  } finally {
    subscriber.disconnect();
  }
}

/** Tries each kind of command that the roles need. An outage is no refusal, since they wait it out. */
export async function findRefusal(redis: Redis): Promise<Refusal | undefined> {
  const tries = await Promise.allSettled([
    redis.info("server"),
    redis.time(),
    probeRedis(redis),
    redis.eval("return 1", 0),
    redis.publish(CHANNELS.updated, ""),
    trySubscribing(redis),
  ]);
  return tries.flatMap((each) => (each.status === "rejected" && refusalOf(each.reason)) || [])[0];
}
