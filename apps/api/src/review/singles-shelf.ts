import type { QueueItem } from "@unchart/client";
import { corrected, type Exported, isId, keys } from "@unchart/pipeline";
import { correcting, readingIn, recentSingles, reportChart, type Services, SINGLES_AUDITS } from "@unchart/queue";
import pMap from "p-map";
import type { Held, Shelf, Source } from "./backend.ts";
import { countsOf, itemOf, queueOf } from "./listing.ts";

export const SINGLES = "singles";

const READS = { concurrency: 16 };
const ENDINGS = {
  done: { code: "no-charts", message: "no chart was found; submit the file as a batch to box one" },
  cancelled: { code: "cancelled", message: "it was cancelled" },
  failed: undefined,
};

async function heldAt(services: Services, key: string, name: string | undefined): Promise<Held | undefined> {
  const report = isId(key) ? await reportChart(services, key) : undefined;
  if (!report) return undefined;
  const file = name || key;
  const [about, latest] = [{ key, document: key }, readingIn(report, file)];
  if (latest) return { ...about, status: "done", origin: latest.origin, latest };
  const { status, result, error } = report;
  const origin = { file, page: 1, figure: 1, whole: true };
  return status === "queued" || status === "running"
    ? { ...about, origin, status: "open", interim: result ?? undefined }
    : { ...about, origin, status: "failed", error: error ?? ENDINGS[status] };
}

async function allHeld(services: Services): Promise<Held[]> {
  const all = await pMap(await recentSingles(services), ([key, name]) => heldAt(services, key, name), READS);
  return all.filter((held) => held !== undefined);
}

async function itemFor({ storage }: Services, held: Held): Promise<QueueItem> {
  if (held.status === "done") return itemOf(held.key, await corrected(storage, held.latest!));
  const { key, status, origin, error } = held;
  return { key, status, origin, error, cells: 0, trusted: 0 };
}

async function* exported(services: Services): AsyncGenerator<Exported> {
  for (const held of await allHeld(services)) {
    if (held.status !== "done" || held.latest!.fields) continue;
    yield { inputId: held.origin.file, metadata: {}, result: await corrected(services.storage, held.latest!) };
  }
}

/** The charts and fields that were sent outside a batch. The last few are listed, and any opens by its id. */
export function singlesShelf(services: Services): Shelf {
  const { storage } = services;
  const items = async (): Promise<QueueItem[]> =>
    pMap(await allHeld(services), (held) => itemFor(services, held), READS);
  const chart: Shelf["chart"] = async (key) => heldAt(services, key, (await recentSingles(services)).get(key));
  return {
    audits: SINGLES_AUDITS,
    async summary() {
      const counts = countsOf(await items());
      const documents = { open: 0, charts: 0, "no-charts": 0, failed: 0 };
      const busy = counts.charts.open > 0;
      return { id: SINGLES, name: "Sent one at a time", kind: "singles", busy, documents, ...counts };
    },
    queue: async (query) => queueOf(await items(), query),
    chart,
    documents: async () => ({ total: 0, items: [] }),
    async document(key) {
      const held = await chart(key);
      if (held?.status !== "done") return undefined;
      const { origin } = held.latest!;
      const withFile: Source["withFile"] = (use) => storage.withFile(keys.file(origin.hash), use);
      return { file: origin.file, hash: origin.hash, charts: [{ key, origin }], canBox: false, withFile };
    },
    trustedCounts: async () => (await items()).map(({ key, trusted }) => [key, trusted]),
    exported: async () => ({ charts: exported(services) }),
    picture: (_, hash) => storage.get(keys.file(hash)),
    keepPicture: async () => {},
    correcting: (_, place, write) => correcting(services, place, write),
  };
}
