import { getJson, putJson } from "@unchart/storage";
import type { Services } from "../services.ts";
import { BATCH_VERSION, type BatchRecord, batchKeys } from "./records.ts";
import { BATCHES } from "./store.ts";

const UNSAVED = `${BATCHES}:unsaved`;
const RESTORED = `${BATCHES}:restored`;

/** All of a batch's hash that cannot be counted again from its stored outcomes and results. */
const SAVED_FIELDS = [
  ...["state", "reason", "since", "estimating", "priority", "maxCalls", "maxDollars"],
  ...["calls", "inputTokens", "outputTokens", "dollars", "unconfirmed"],
];

interface Saved {
  version: number;
  record: BatchRecord;
  fields: Record<string, string>;
}

export async function saveBatch({ batches, storage }: Services, id: string): Promise<void> {
  const { fields: all } = await batches.snapshot(id);
  if (!all.record) return;
  const fields = Object.fromEntries(Object.entries(all).filter(([name]) => SAVED_FIELDS.includes(name)));
  await putJson(storage, batchKeys.saved(id), {
    version: BATCH_VERSION,
    record: JSON.parse(all.record),
    fields,
  } satisfies Saved);
}

export async function saveChangedBatches(services: Services): Promise<void> {
  const flat = await services.redis.zrange(UNSAVED, 0, "-1", "WITHSCORES");
  for (let index = 0; index < flat.length; index += 2) {
    await saveBatch(services, flat[index]!);
    await services.batches.run("saved", flat[index]!, flat[index + 1]!);
  }
}

/**
 * Gives a new or emptied Redis every batch that storage has. Each then runs again from its first input, but only
 * to take note of what is stored: nothing is read or paid for until it has caught up.
 */
export async function restoreBatches({ redis, storage, batches, log }: Services): Promise<void> {
  if (await redis.exists(RESTORED)) return;
  for await (const { key } of storage.list("batches/")) {
    const saved = key.endsWith(".json") ? await getJson<Saved>(storage, key) : undefined;
    if (saved?.version === BATCH_VERSION) await batches.create(saved.record, { ...saved.fields, restoring: "1" });
    else if (saved) log.warn({ key, version: saved.version }, "a stored batch is of another version");
  }
  await redis.set(RESTORED, 1);
}
