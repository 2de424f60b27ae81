import { corrected, type Placed } from "@unchart/pipeline";
import { type ChartReport, reportChart } from "../lifecycle.ts";
import { PREFIX } from "../redis.ts";
import type { Services } from "../services.ts";

/** Sorted by time: "ID/NAME". */
const RECENT = `${PREFIX}:singles`;
const MOST_LISTED = 100;

/** A picture that a batch read first has a result with no origin. Sent singly, it is its own document. */
export function readingIn(report: ChartReport | undefined, file = ""): Placed | undefined {
  const result = report?.status === "done" ? report.result : undefined;
  if (!result?.figure) return undefined;
  const { hash, width, height } = result.figure;
  const box = { left: 0, top: 0, right: width, bottom: height };
  return { ...result, origin: result.origin ?? { file, hash, page: 1, figure: 1, box, whole: true } };
}

/** A chart or a set of fields that was sent outside a batch, with people's corrections. */
export async function reportSingle(services: Services, id: string): Promise<ChartReport | undefined> {
  const report = await reportChart(services, id);
  const reading = readingIn(report);
  const result = reading && (await corrected(services.storage, reading));
  return report && result?.review ? { ...report, result } : report;
}

/** Keeps the last few in a list, for the review page. */
export async function noteSingle({ redis }: Services, id: string, name: string): Promise<void> {
  await redis
    .multi()
    .zadd(RECENT, Date.now(), `${id}/${name.slice(0, 200)}`)
    .zremrangebyrank(RECENT, 0, -MOST_LISTED - 1)
    .exec();
}

/** Their names by their ids, the newest first. */
export async function recentSingles({ redis }: Services): Promise<Map<string, string>> {
  const members = await redis.zrevrange(RECENT, 0, -1);
  return new Map(members.map((member) => [member.split("/")[0]!, member.slice(member.indexOf("/") + 1)]));
}

export async function forgetSingles({ redis }: Services, isGone: (id: string) => boolean): Promise<void> {
  const gone = (await redis.zrange(RECENT, 0, "-1")).filter((member) => isGone(member.split("/")[0]!));
  if (gone.length > 0) await redis.zrem(RECENT, ...gone);
}
