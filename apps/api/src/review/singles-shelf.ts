import type { QueueItem } from "@unchart/client";
import { type Exported, idOf, isId, keys, type Placed, subjectOf } from "@unchart/pipeline";
import { type ChartReport, correcting, recentSingles, reportChart, reportSingle, type Services } from "@unchart/queue";
import pMap from "p-map";
import type { Held, Shelf, Source } from "./backend.ts";
import { countsOf, itemOf, queueOf } from "./listing.ts";

export const SINGLES = "singles";

const NO_CHART = { code: "no-charts", message: "no chart was found; submit the file as a batch to box one" } as const;

/** Until it has been read, a single chart is known only by its id. */
function unfinished({ id, status, result, error }: ChartReport): Extract<Held, { status: "open" | "failed" }> {
  const origin = result?.origin ?? { file: id, page: 1, figure: 1, whole: true };
  const about = { key: id, document: id, origin };
  if (status === "queued" || status === "running") return { ...about, status: "open", interim: result ?? undefined };
  const cancelled = { code: status, message: "it was cancelled" };
  return { ...about, status: "failed", error: error ?? (status === "done" ? NO_CHART : cancelled) };
}

function placedIn(report: ChartReport | undefined): Placed | undefined {
  return report?.status === "done" && report.result?.origin ? (report.result as Placed) : undefined;
}

/** The charts and fields that were sent outside a batch. The last few are listed, and any opens by its id. */
export function singlesShelf(services: Services): Shelf {
  const { storage } = services;
  async function reports(): Promise<ChartReport[]> {
    const all = await pMap(await recentSingles(services), (id) => reportSingle(services, id), { concurrency: 16 });
    return all.filter((report) => report !== undefined);
  }
  async function items(): Promise<QueueItem[]> {
    return (await reports()).map((report) => {
      const result = placedIn(report);
      if (result) return itemOf(report.id, result);
      const { key, status, origin, error } = unfinished(report);
      return { key, status, origin, error, cells: 0, trusted: 0 };
    });
  }
  async function* exported(): AsyncGenerator<Exported> {
    for (const result of (await reports()).map(placedIn))
      if (result && !result.fields) yield { inputId: result.origin.file, metadata: {}, result };
  }
  const find = async (id: string): Promise<ChartReport | undefined> =>
    isId(id) ? reportChart(services, id) : undefined;
  return {
    audits: `audits/${idOf(SINGLES)}.`,
    async summary() {
      const counts = countsOf(await items());
      const documents = { open: 0, charts: 0, "no-charts": 0, failed: 0 };
      return {
        id: SINGLES,
        name: "Sent one at a time",
        kind: "singles",
        busy: counts.charts.open > 0,
        documents,
        ...counts,
      };
    },
    queue: async (query) => queueOf(await items(), query),
    async chart(key) {
      const report = await find(key);
      const latest = placedIn(report);
      return latest ? { key, document: key, status: "done", ...subjectOf(latest) } : report && unfinished(report);
    },
    documents: async () => ({ total: 0, items: [] }),
    async document(key): Promise<Source | undefined> {
      const origin = placedIn(await find(key))?.origin;
      if (!origin) return undefined;
      const { file, hash } = origin;
      const withFile: Source["withFile"] = (use) => storage.withFile(keys.file(hash), use);
      return { file, hash, charts: [{ key, origin }], canBox: false, withFile };
    },
    trustedCounts: async () => (await items()).map(({ key, trusted }) => [key, trusted]),
    exported: async () => ({ charts: exported() }),
    picture: (_, hash) => storage.get(keys.file(hash)),
    keepPicture: async () => {},
    correcting: (_, place, write) => correcting(services, place, write),
  };
}
