import { deliver } from "@unchart/pipeline";
import { BATCHES, reportBatch, type Services } from "@unchart/queue";

const NOTICES = `${BATCHES}:notices`;
const TRIES = `${NOTICES}:tries`;
const LEASE_MS = 30_000;
const AT_ONCE = 16;
const MOST_TRIES = 12;

/** 1 s, 3 s, 9 s and so on: about a day in all. */
function waitAfter(tries: number): number {
  return 1000 * 3 ** (tries - 1);
}

/** A notice is "BATCH/STATE/CURSOR", and is left by the script that changed the state. */
async function send(services: Services, notice: string): Promise<void> {
  const { redis, batches, configuration, log } = services;
  const { webhookSecret, allowAddress } = configuration.resources;
  const [id = "", state, cursor] = notice.split("/");
  const [record, batch] = await Promise.all([batches.record(id), reportBatch(services, id)]);
  // Its counts lag, so the notice waits until it is due again.
  if (batch?.restoring) return;
  if (record?.webhook && batch) {
    const event = `batch.${state}`;
    const tries = await redis.hincrby(TRIES, notice, 1);
    const payload = { type: event, timestamp: new Date(Number(cursor) / 1000).toISOString(), data: batch };
    const delivery = { url: record.webhook, id: `msg_${id}_${cursor}`, payload };
    const error = webhookSecret
      ? await deliver(delivery, webhookSecret, allowAddress).then(
          () => undefined,
          ({ message }: Error) => message,
        )
      : "the aggregator has no --webhook-secret";
    await batches.noteDelivery(id, { event, tries, error });
    if (error) log.warn({ batch: id, event, tries, reason: error }, "webhook failed");
    if (error && tries < MOST_TRIES)
      return void (await redis.zadd(NOTICES, Date.now() + waitAfter(tries) - LEASE_MS, notice));
  }
  await batches.run("notified", id, notice);
}

export async function sendNotices(services: Services): Promise<void> {
  const due = await services.batches.takeNotices(LEASE_MS, AT_ONCE);
  await Promise.all(due.map((notice) => send(services, notice)));
}
