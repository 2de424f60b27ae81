import {
  anchorOf,
  BATCHES,
  batchHolder,
  batchKeys,
  eraseOwnFiles,
  ifUnlocked,
  isOfBatch,
  isOrphan,
  type Mark,
  releaseAll,
  type Services,
  SWEEP_WANTED,
} from "@unchart/queue";
import { expire } from "./retention.ts";

const LOCK = `${BATCHES}:collecting`;
const RESTED = `${BATCHES}:collected`;
const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Marks whose batch never came to be were left by a crash during its submission. */
async function discardAbandoned({ storage, batches }: Services, holders: Set<string>): Promise<void> {
  for (const id of holders) {
    if (!(await batches.isLive(id)) && !(await storage.has(batchKeys.record(id)))) await batches.discard(id);
  }
}

/** A process that is killed as it probes storage leaves the probe. */
async function removeOldProbes({ storage }: Services): Promise<void> {
  for await (const { key, modified } of storage.list("health/"))
    if (modified.getTime() < Date.now() - HOUR_MS) await storage.remove(key);
}

/** A deleted batch's files may go once its charts have been called off. */
async function readyToGo({ batches }: Services): Promise<Set<string>> {
  const ready = new Set<string>();
  for (const id of await batches.deleted()) {
    const { sizes } = await batches.snapshot(id);
    if (sizes["input.running"] === 0 && sizes["chart.running"] === 0) ready.add(id);
  }
  return ready;
}

async function erase(services: Services, deleted: Set<string>, signal: AbortSignal): Promise<void> {
  const { storage } = services;
  // From here on, whoever still writes for these batches takes it back.
  for (const id of deleted) await storage.remove(anchorOf(batchHolder(id)));
  const oldBatches = new Set<string>();
  function hasLapsed(mark: Mark): boolean | Promise<boolean> {
    if (!isOfBatch(mark)) return isOrphan(storage, mark);
    if (mark.modified.getTime() < Date.now() - DAY_MS && !deleted.has(mark.holder)) oldBatches.add(mark.holder);
    return deleted.has(mark.holder);
  }
  await releaseAll(services, hasLapsed, signal);
  await discardAbandoned(services, oldBatches);
  for (const id of deleted) await eraseOwnFiles(services, id);
}

/** Removes the files of deleted batches and, now and then, of all that is past its retention. */
export async function collect(services: Services, signal: AbortSignal): Promise<void> {
  const { redis, batches, configuration } = services;
  const retentionMs = (configuration.resources.retention ?? Infinity) * DAY_MS;
  // By retention, so that a new one takes effect at once.
  const resting = `${RESTED}:${retentionMs}`;
  const isTime = !(await redis.exists(resting));
  if (!isTime && !(await redis.exists(SWEEP_WANTED)) && (await batches.deleted()).length === 0) return;
  await ifUnlocked(services, LOCK, async () => {
    if (isTime && Number.isFinite(retentionMs)) await expire(services, Date.now() - retentionMs, signal);
    const [deleted, wishes] = [await readyToGo(services), Number(await redis.get(SWEEP_WANTED))];
    if (isTime || wishes > 0 || deleted.size > 0) await erase(services, deleted, signal);
    if (wishes > 0 && Number(await redis.get(SWEEP_WANTED)) === wishes) await redis.del(SWEEP_WANTED);
    if (!isTime) return;
    await removeOldProbes(services);
    await redis.set(resting, 1, "PX", Math.ceil(Math.min(DAY_MS, Math.max(1, retentionMs / 24))));
  });
}
