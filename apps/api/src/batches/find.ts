import type { Batch, BatchChart, Page } from "@unchart/client";
import { isId } from "@unchart/pipeline";
import { loadChart, reportBatch, type Services } from "@unchart/queue";
import { Problem } from "../problem.ts";

export async function findBatch(services: Services, id = ""): Promise<Batch> {
  const look = (): Promise<Batch | undefined> => reportBatch(services, id);
  const batch = isId(id) && ((await look()) ?? (await services.index.check().then(look)));
  if (!batch) throw new Problem(404, "not-found", "there is no batch with this id");
  return batch;
}

/** The newest first. */
export async function listBatches(services: Services, offset: number, limit: number): Promise<Page<Batch>> {
  await services.index.check();
  const { total, items } = await services.batches.newest(offset, limit);
  const reports = await Promise.all(items.map((id) => reportBatch(services, id)));
  return { total, items: reports.filter((batch) => batch !== undefined) };
}

export async function findChart(
  services: Services,
  { id, key = "" }: { id?: string; key?: string },
): Promise<BatchChart> {
  const batch = await findBatch(services, id);
  const chart = await loadChart(services, { id: batch.id, key });
  if (!chart) throw new Problem(404, "not-found", "the batch has no chart with this key");
  return chart;
}
