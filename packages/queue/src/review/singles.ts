import { corrected, type Placed } from "@unchart/pipeline";
import { type ChartReport, reportChart } from "../lifecycle.ts";
import { PREFIX } from "../redis.ts";
import type { Services } from "../services.ts";

const RECENT = `${PREFIX}:singles`;
const MOST_LISTED = 100;

/** A chart or a set of fields that was sent outside a batch, with people's corrections. */
export async function reportSingle(services: Services, id: string): Promise<ChartReport | undefined> {
  const report = await reportChart(services, id);
  if (report?.status !== "done" || !report.result?.origin) return report;
  return { ...report, result: await corrected(services.storage, report.result as Placed) };
}

/** Keeps the last few in a list, for the review page. */
export async function noteSingle({ redis }: Services, id: string): Promise<void> {
  await redis
    .multi()
    .zadd(RECENT, Date.now(), id)
    .zremrangebyrank(RECENT, 0, -MOST_LISTED - 1)
    .exec();
}

export function recentSingles({ redis }: Services): Promise<string[]> {
  return redis.zrevrange(RECENT, 0, -1);
}
