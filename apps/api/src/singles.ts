// What charts and sets of fields that are sent outside a batch have in common.
import type { ChartStatus, CorrectionsChoice, Removal } from "@unchart/client";
import { chartIdOf, type Plan, stemOf } from "@unchart/pipeline";
import {
  anchorOf,
  endChart,
  eraseFromReview,
  eraseSingle,
  findSingleHolder,
  hasCorrections,
  isOfBatch,
  keepFile,
  listMarks,
  noteSingle,
  type Services,
  singleHolder,
  startChart,
  startHolding,
} from "@unchart/queue";
import type { Storage } from "@unchart/storage";
import { Problem } from "./problem.ts";
import type { Received } from "./upload.ts";

type Find = () => Promise<ChartStatus>;

/** `storeMore` stores what else the plan needs, once the document is held. */
export async function startSingle(
  services: Services,
  { path, name, hash }: Received,
  plan: Plan,
  storeMore?: (storage: Storage) => Promise<unknown>,
): Promise<ChartStatus> {
  const id = chartIdOf(hash, plan);
  const storage = await startHolding(services, singleHolder(id));
  await keepFile(storage, { hash, path });
  await storeMore?.(storage);
  await noteSingle(services, id, name);
  return { id, status: await startChart(services, id, { upload: { hash, name: name.slice(0, 1024), plan } }) };
}

/** Ends what `find` finds, unless it has ended already, and gives the status that it is left with. */
export async function cancel(services: Services, find: Find): Promise<ChartStatus> {
  const state = await services.charts.state((await find()).id);
  if (state) await endChart(services, state, "cancelled");
  const { id, status } = await find();
  return { id, status };
}

export function correctionsAtStake(what: string): Problem {
  const choice = "say whether to erase or keep them: --corrections erase|keep, or ?corrections= over HTTP";
  return new Problem(
    409,
    "has-corrections",
    `people have corrected ${what}, and nothing can compute that again; ${choice}`,
  );
}

/** Cancels a chart that is under way, and erases one that has ended. */
export async function remove(
  services: Services,
  find: Find,
  corrections: CorrectionsChoice | undefined,
): Promise<Removal> {
  const { storage, charts } = services;
  const { id } = await find();
  const state = await charts.state(id);
  if (state && !state.batch) {
    const left = await cancel(services, find);
    if (left.status === "cancelled") return left;
  }
  const wasSentAlone = await storage.has(anchorOf(await findSingleHolder(storage, id)));
  const batch = wasSentAlone ? undefined : (await listMarks(storage, stemOf(id))).find(isOfBatch)?.holder;
  if (batch) throw new Problem(409, "in-a-batch", `this is a result of batch ${batch}, and goes when that is deleted`);
  if (!corrections && (await hasCorrections(storage, stemOf(id)))) throw correctionsAtStake("this document");
  await eraseFromReview(services, (each) => each === id);
  await eraseSingle(services, id, corrections ?? "keep");
  return { id, status: "deleted" };
}
