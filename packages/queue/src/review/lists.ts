// What the review page asks of a batch's index. Only an audit's draw takes longer in a larger batch.
import type { Page } from "@unchart/client";
import type { Stage } from "@unchart/review";
import { RANKS } from "../batches/results.ts";
import { keyOf } from "../batches/store.ts";
import type { Services } from "../services.ts";

const MINUTE_MICROSECONDS = 60e6;

export async function countStages({ redis }: Services, id: string): Promise<Record<Stage, number>> {
  const count = (from: number, to: number | string): Promise<number> => redis.zcount(keyOf(id, "doubt"), from, to);
  const [waiting, accepted, rejected] = await Promise.all([
    count(0, "+inf"),
    count(RANKS.accepted, RANKS.accepted),
    count(RANKS.rejected, RANKS.rejected),
  ]);
  return { waiting, accepted, rejected };
}

/** The most doubtful first. */
export async function keysAtStage(
  services: Services,
  id: string,
  stage: Stage,
  { offset, limit }: { offset: number; limit: number },
): Promise<Page<string>> {
  const counts = await countStages(services, id);
  const before = { waiting: 0, accepted: counts.waiting, rejected: counts.waiting + counts.accepted }[stage];
  const size = Math.min(limit, counts[stage] - offset);
  const items = size > 0 ? (await services.batches.byDoubt(id, before + offset, size)).items : [];
  return { total: counts[stage], items };
}

export async function runningKeys({ redis }: Services, id: string): Promise<string[]> {
  const keys = await redis.smembers(keyOf(id, "chart", "running"));
  return keys.sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
}

/** A cursor is the time of a change, in microseconds. */
export function endedInLastMinute({ redis }: Services, id: string): Promise<number> {
  return redis.zcount(keyOf(id, "chart", "done"), Date.now() * 1000 - MINUTE_MICROSECONDS, "+inf");
}

export async function trustedCounts({ redis }: Services, id: string): Promise<[key: string, trusted: number][]> {
  const counts = new Map<string, number>();
  for await (const flat of redis.hscanStream(keyOf(id, "notes"), { count: 1000 }) as AsyncIterable<string[]>) {
    for (let index = 0; index < flat.length; index += 2)
      counts.set(flat[index]!, (JSON.parse(flat[index + 1]!) as { trusted?: number }).trusted ?? 0);
  }
  return [...counts];
}
