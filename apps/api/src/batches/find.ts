import type { Batch, BatchChart } from "@unchart/client";
import { isId } from "@unchart/pipeline";
import { loadChart, reportBatch, restoreBatches, type Services } from "@unchart/queue";
import { Problem } from "../problem.ts";

export async function findBatch(services: Services, id = ""): Promise<Batch> {
  const look = (): Promise<Batch | undefined> => reportBatch(services, id);
  const batch = isId(id) && ((await look()) ?? (await restoreBatches(services).then(look)));
  if (!batch) throw new Problem(404, "not-found", "there is no batch with this id");
  return batch;
}

export async function findChart(
  services: Services,
  { id, key = "" }: { id?: string; key?: string },
): Promise<BatchChart> {
  const batch = await findBatch(services, id);
  const chart = /^\d+(?:\.\d+)?-(?:0|[1-9]\d*)$/.test(key) && (await loadChart(services, { id: batch.id, key }));
  if (!chart) throw new Problem(404, "not-found", "the batch has no chart with this key");
  return chart;
}
