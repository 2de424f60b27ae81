import type { Redis } from "ioredis";
import { PREFIX } from "./redis.ts";

/** A full Redis cannot hand out jobs, so it never drains. The rest is left for the work under way. */
const FULLEST_SHARE = 0.8;

/** What a Redis says of itself. All of it comes from INFO, since hosted ones forbid CONFIG. */
export interface RedisState {
  version: string;
  /** Of `maxmemory`, or of the machine's memory if that is unset. */
  memoryShare: number;
  isNearlyFull: boolean;
  /** Whether it has an append-only file. Without one, a restart makes the index be rebuilt from storage. */
  isPersistent: boolean;
  /** The ways in which it could lose accepted work unnoticed. */
  risks: { risk: string; remedy: string }[];
}

export async function redisState(redis: Redis): Promise<RedisState> {
  const lines = (await redis.info()).matchAll(/^(\w+):(.*?)\r?$/gm);
  const info: Record<string, string | undefined> = Object.fromEntries([...lines].map(([, name, text]) => [name, text]));
  const bytes = (name: string): number => Number(info[name] ?? 0);
  const limit = bytes("maxmemory") || bytes("total_system_memory") || Infinity;
  const memoryShare = (bytes("used_memory") - bytes("mem_not_counted_for_evict")) / limit;
  const { maxmemory_policy: policy = "noeviction", aof_enabled: appends } = info;
  const risks: RedisState["risks"] = [];
  if (policy !== "noeviction") {
    risks.push({ risk: `Redis evicts keys when it is full (${policy})`, remedy: "set maxmemory-policy to noeviction" });
  }
  const version = info.valkey_version ?? info.redis_version ?? "";
  return { version, memoryShare, isNearlyFull: memoryShare >= FULLEST_SHARE, isPersistent: appends === "1", risks };
}

/** Throws if Redis refuses a write. */
export async function probeRedis(redis: Redis): Promise<void> {
  await redis.set(`${PREFIX}:probe`, 1, "EX", 1);
}
