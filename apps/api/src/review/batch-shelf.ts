import { basename, join } from "node:path";
import type { Batch, Collection, QueueItem, ReviewDocument } from "@unchart/client";
import { Fetcher, keys, storeImage } from "@unchart/pipeline";
import {
  batchHolder,
  batchKeys,
  chartsOf,
  correcting,
  countStages,
  endedInLastMinute,
  holding,
  type Item,
  keysAtStage,
  loadChart,
  locateChart,
  readInput,
  readOutcome,
  recount,
  runningKeys,
  type Services,
  trustedCounts,
} from "@unchart/queue";
import { withScratch } from "@unchart/storage";
import pMap from "p-map";
import { exportOf } from "../batches/results.ts";
import type { Held, Shelf, Source } from "./backend.ts";
import { pageOf } from "./listing.ts";

const READS = { concurrency: 32 };
const MINUTE_MS = 60_000;

/** Over the last minute while the batch runs, and over all of it once it has ended. */
async function chartsPerMinute(services: Services, { id, status, created, ended, charts }: Batch): Promise<number> {
  const minutes = ((ended ? Date.parse(ended) : Date.now()) - Date.parse(created)) / MINUTE_MS;
  if (status === "paused" || minutes <= 0) return 0;
  return ended || minutes < 1 ? (charts.done + charts.unread) / minutes : endedInLastMinute(services, id);
}

async function nameOf(services: Services, { id, name, submitted }: Batch): Promise<string> {
  if (name || submitted === 0) return name || id;
  const first = await readInput(services.storage, { id, key: "0" });
  return basename(first.file) + (submitted > 1 ? ` and ${(submitted - 1).toLocaleString("en")} more` : "");
}

export async function summaryOf(services: Services, batch: Batch): Promise<Collection> {
  const { id, status, restoring, inputs, charts, cells } = batch;
  const open = ({ waiting, running }: { waiting: number; running: number }): number => waiting + running;
  return {
    id,
    name: await nameOf(services, batch),
    kind: "batch",
    busy: status === "running" || restoring,
    charts: { ...(await countStages(services, id)), open: open(charts), failed: charts.failed },
    documents: { open: open(inputs), charts: inputs.charts, "no-charts": inputs.noCharts, failed: inputs.failed },
    cells,
    chartsPerMinute: await chartsPerMinute(services, batch),
    batch,
  };
}

async function itemAt(services: Services, item: Item): Promise<QueueItem[]> {
  const chart = await loadChart(services, item);
  if (!chart) return [];
  const { key, status, origin, title, stop, review, doubt, cells, trusted, error } = chart;
  return [{ key, status, origin, title, stop, review, doubt, cells, trusted, error }];
}

async function heldAt(services: Services, item: Item): Promise<Held | undefined> {
  const located = await locateChart(services, item);
  if (!located) return undefined;
  const { origin, latest, neighbours, found } = located;
  const about = { key: item.key, document: item.key.split("-")[0]! };
  if (latest || !found) return { ...about, status: "done", origin, latest, neighbours };
  const [chart, view] = await Promise.all([loadChart(services, item), services.charts.view(found.id)]);
  const error = chart?.error;
  return { ...about, status: error ? "failed" : "open", origin: found.origin, error, interim: view?.interim };
}

async function documentAt(services: Services, item: Item): Promise<ReviewDocument> {
  const outcome = (await readOutcome(services.storage, item))!;
  const charts = await chartsOf(services, item.key, outcome);
  return { key: item.key, file: outcome.input.file, charts: charts.length, errors: outcome.failures };
}

/** A document that was named, not uploaded, is not kept, so it is fetched again. */
async function sourceAt(services: Services, item: Item): Promise<Source | undefined> {
  const { storage, configuration } = services;
  const outcome = await readOutcome(storage, item);
  if (!outcome?.hash) return undefined;
  const { hash, input } = outcome;
  const { file, from } = input;
  async function withFile<T>(use: (path: string) => Promise<T>): Promise<T> {
    const isKept = await storage.has(keys.file(hash));
    if (isKept || typeof from !== "object" || !("source" in from)) return storage.withFile(keys.file(hash), use);
    return withScratch(async (folder) => {
      await new Fetcher(configuration.resources).copy(from.source, join(folder, "input"));
      return use(join(folder, "input"));
    });
  }
  return { file, hash, charts: await chartsOf(services, item.key, outcome), canBox: true, withFile };
}

export function batchShelf(services: Services, batch: Batch): Shelf {
  const { storage, batches } = services;
  const { id } = batch;
  return {
    audits: `${batchKeys.folder(id)}/audits/${id}.`,
    summary: () => summaryOf(services, batch),
    async queue({ stage, ...range }) {
      const { total, items } = await (stage === "open"
        ? pageOf(await runningKeys(services, id), range)
        : stage === "failed"
          ? batches.ended(id, "chart", stage, 0, range.offset, range.limit)
          : keysAtStage(services, id, stage, range));
      return { total, items: (await pMap(items, (key) => itemAt(services, { id, key }), READS)).flat() };
    },
    chart: (key) => heldAt(services, { id, key }),
    async documents({ status, offset, limit }) {
      const { total, items } = await batches.ended(id, "input", status, 0, offset, limit);
      return { total, items: await pMap(items, (key) => documentAt(services, { id, key }), READS) };
    },
    document: (key) => sourceAt(services, { id, key }),
    trustedCounts: () => trustedCounts(services, id),
    exported: () => exportOf(services, batch, 0),
    picture: (_, hash) => storage.get(keys.file(hash)),
    async keepPicture(image) {
      await storeImage(image, holding(services, batchHolder(id)));
    },
    async correcting(document, place, write) {
      await correcting(services, place, write);
      await recount(services, { id, key: document }, place);
    },
  };
}
