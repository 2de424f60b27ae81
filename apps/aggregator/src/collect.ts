import { BATCHES, batchKeys, type Hold, releaseHolds, reportBatch, type Services, SINGLE } from "@unchart/queue";

const LOCK = `${BATCHES}:collecting`;
const LOCK_MS = 12_000;
const RESTED = `${BATCHES}:collected`;
const DAY_MS = 86_400_000;

async function expireBatches(services: Services, before: number): Promise<void> {
  for (const id of await services.redis.zrangebyscore(`${BATCHES}:all`, "-inf", before)) {
    const ended = (await reportBatch(services, id))?.ended;
    if (ended && Date.parse(ended) < before) await services.batches.control(id, "deleted");
  }
}

/** Marks whose batch never came to be were left by a crash during its submission. */
async function discardAbandoned({ storage, batches }: Services, holders: Set<string>): Promise<void> {
  for (const id of holders) {
    if (!(await batches.record(id)) && !(await storage.has(batchKeys.saved(id)))) await batches.discard(id);
  }
}

/** A deleted batch's files may go once no worker is at them. */
async function readyToGo({ batches, queues }: Services): Promise<Set<string>> {
  const ready = new Set<string>();
  for (const id of await batches.deleted()) {
    const { sizes } = await batches.snapshot(id);
    if (sizes["input.running"] === 0 && sizes["chart.running"] === 0) ready.add(id);
  }
  if (ready.size > 0) for (const job of await queues.byName.input.getActive()) ready.delete(job?.data.id);
  return ready;
}

async function erase(services: Services, deleted: Set<string>, keptSince: number, signal: AbortSignal): Promise<void> {
  const { storage, batches } = services;
  const oldHolders = new Set<string>();
  const hasLapsed = ({ holder, modified }: Hold): boolean => {
    if (holder === SINGLE) return modified.getTime() < keptSince;
    if (modified.getTime() < Date.now() - DAY_MS) oldHolders.add(holder);
    return deleted.has(holder);
  };
  await releaseHolds(services, hasLapsed, signal);
  await discardAbandoned(services, oldHolders);
  for (const id of deleted) {
    await storage.removeFolder(batchKeys.folder(id));
    await storage.remove(batchKeys.saved(id));
    await batches.forget(id);
  }
}

/** Removes the files of deleted batches and, now and then, of all that is past its retention. */
export async function collect(services: Services, signal: AbortSignal): Promise<void> {
  const { redis, configuration } = services;
  const retentionMs = (configuration.resources.retention ?? Infinity) * DAY_MS;
  // By retention, so that a new one takes effect at once.
  const resting = `${RESTED}:${retentionMs}`;
  const isTime = !(await redis.exists(resting));
  if (!isTime && (await services.batches.deleted()).length === 0) return;
  if (!(await redis.set(LOCK, 1, "PX", LOCK_MS, "NX"))) return;
  const renewing = setInterval(() => redis.pexpire(LOCK, LOCK_MS).catch(() => {}), LOCK_MS / 4);
  try {
    const keptSince = Math.max(0, Date.now() - retentionMs);
    await expireBatches(services, keptSince);
    const deleted = await readyToGo(services);
    if (isTime || deleted.size > 0) await erase(services, deleted, keptSince, signal);
    await redis.set(resting, 1, "PX", Math.ceil(Math.min(DAY_MS, Math.max(1, retentionMs / 24))));
  } finally {
    clearInterval(renewing);
    await redis.del(LOCK);
  }
}
