import { connectRedis, findRefusal, probeRedis, redisState } from "@unchart/queue";
import type { Redis } from "ioredis";
import { ownRedisUrl, redisProgram } from "../serve/own-redis.ts";
import type { Finding } from "./finding.ts";

const subject = "Redis";
const OLDEST_VERSION = "6.2";

async function examine(redis: Redis): Promise<Finding[]> {
  const refusal = await findRefusal(redis);
  if (refusal) return [{ subject, ...refusal }];
  const { version, memoryShare, isNearlyFull, isPersistent, risks } = await redisState(redis);
  const findings: Finding[] = risks.map(({ risk, remedy }) => ({ subject, text: risk, remedy }));
  const memory = `uses ${Math.round(memoryShare * 100)}% of its memory`;
  if (version.localeCompare(OLDEST_VERSION, "en", { numeric: true }) < 0)
    findings.push({ subject, text: `version ${version} is too old`, remedy: `upgrade to ${OLDEST_VERSION} or later` });
  if (isNearlyFull)
    findings.push({
      subject,
      text: `${memory}, so new work is refused`,
      remedy: "raise maxmemory, or delete old batches",
    });
  else await probeRedis(redis);
  const persistence = isPersistent ? "persistent" : "rebuilt from storage after a restart";
  return findings.length > 0 ? findings : [{ subject, text: `version ${version}, ${persistence}, ${memory}` }];
}

async function checkProgram(): Promise<Finding> {
  const program = await redisProgram();
  if (program) return { subject, text: `none is named, so unchart serve will start ${program}` };
  return {
    subject,
    text: "none is named, and there is none to start",
    remedy: "install Redis or Valkey, or give --redis URL; extract and review need neither",
  };
}

export async function checkRedis(named: string | undefined, data: string): Promise<Finding[]> {
  // A data folder that cannot be read is for the check of storage to report.
  const url = named ?? (await ownRedisUrl(data).catch(() => undefined));
  if (!url) return [await checkProgram()];
  let redis: Redis | undefined;
  try {
    redis = await connectRedis(url);
    return await examine(redis);
  } catch (error) {
    const remedy = redis
      ? "name a primary that takes writes, or its Sentinels"
      : "start Redis, or correct the address and password in --redis or REDIS_URL";
    return [{ subject, text: (error as Error).message, remedy }];
  } finally {
    redis?.disconnect();
  }
}
