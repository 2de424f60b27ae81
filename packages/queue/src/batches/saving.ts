import { putJson } from "@unchart/storage";
import { fenced } from "../holds/fence.ts";
import { batchHolder } from "../holds/marks.ts";
import type { Services } from "../services.ts";
import { BATCH_VERSION, batchKeys } from "./records.ts";
import { loadSaved, type Saved, savedFields, savedRevisions } from "./saved.ts";

/**
 * Replaces what Redis has of a batch, if storage has a later revision. The batch then runs again from its first
 * input, but only to take note of what is stored: nothing is read or paid for until it has caught up.
 */
export async function restoreBatch({ storage, batches, log }: Services, id: string): Promise<void> {
  const saved = await loadSaved(storage, id);
  if (!saved) return;
  if (saved.version !== BATCH_VERSION)
    return log.warn({ batch: id, version: saved.version }, "a stored batch is of another version");
  if (await batches.restore(saved.record, saved.fields)) log.warn({ batch: id }, "Redis was behind storage");
}

/** When this returns, storage has every change that was made before the call. */
export async function saveBatch(services: Services, id: string): Promise<void> {
  const storage = fenced(services, batchHolder(id));
  const earlier = await savedRevisions(storage, id);
  const { fields: all } = await services.batches.snapshot(id);
  if (!all.record || all.state === "deleted") return;
  const [fields, revision, latest] = [savedFields(all), Number(all.revision ?? 0), earlier.at(-1) ?? -1];
  if (latest > revision) return services.index.distrust().then(() => restoreBatch(services, id));
  if (all.unstored) {
    const saved: Saved = { version: BATCH_VERSION, record: JSON.parse(all.record), fields };
    await putJson(storage, batchKeys.record(id), saved);
    await services.batches.markStored(id);
  }
  if (latest === revision) return;
  await putJson(storage, batchKeys.state(id, revision), fields);
  await Promise.all(earlier.map((each) => storage.remove(batchKeys.state(id, each))));
}

/** A batch that cannot be saved holds up no other. */
export async function saveChangedBatches(services: Services): Promise<void> {
  const { batches } = services;
  const errors: unknown[] = [];
  for (const [id, changes] of await batches.unsaved()) {
    await saveBatch(services, id).then(
      () => batches.run("saved", id, changes),
      (error: unknown) => errors.push(error),
    );
  }
  if (errors.length > 0) throw errors[0];
}
