// What charts and sets of fields that are sent outside a batch have in common.
import type { ChartStatus } from "@unchart/client";
import { chartIdOf, type Plan } from "@unchart/pipeline";
import { endChart, keepFile, noteSingle, type Services, SINGLE, startChart } from "@unchart/queue";
import type { Received } from "./upload.ts";

export async function startSingle(
  services: Services,
  { path, name, hash }: Received,
  plan: Plan,
): Promise<ChartStatus> {
  await keepFile(services, SINGLE, { hash, path });
  const id = chartIdOf(hash, plan);
  await noteSingle(services, id, name);
  return { id, status: await startChart(services, id, { upload: { hash, name: name.slice(0, 1024), plan } }) };
}

/** Ends what `find` finds, unless it has ended already, and gives the status that it is left with. */
export async function cancel(services: Services, find: () => Promise<ChartStatus>): Promise<ChartStatus> {
  const state = await services.charts.state((await find()).id);
  if (state) await endChart(services, state, "cancelled");
  const { id, status } = await find();
  return { id, status };
}
