import { stemOf } from "@unchart/pipeline";
import {
  correctedStems,
  countHeld,
  deleteBatch,
  eraseFromReview,
  eraseSingle,
  type Mark,
  marksOn,
  release,
  reportBatch,
  type Services,
  SINGLE,
  singleOf,
} from "@unchart/queue";
import pMap from "p-map";

const AT_ONCE = 16;

interface Retention {
  keptSince: number;
  /** The stems of documents with corrections, which nothing could compute again. */
  corrected: Set<string>;
}

async function expireBatches(services: Services, { keptSince, corrected }: Retention): Promise<void> {
  const { batches, storage, log } = services;
  for (const id of await batches.madeBefore(keptSince)) {
    const batch = await reportBatch(services, id);
    if (!batch?.ended || Date.parse(batch.ended) >= keptSince) continue;
    if ((await countHeld(storage, id, corrected)) === 0) {
      await deleteBatch(services, id, "keep");
    } else if (!batch.spared) {
      await batches.control(id, undefined, { spared: 1 });
      log.warn({ batch: id }, "retention spares a batch with corrections");
    }
  }
}

async function expireSingles(
  services: Services,
  { keptSince, corrected }: Retention,
  signal: AbortSignal,
): Promise<void> {
  const { storage, charts, log } = services;
  // The ids of charts; or for those of 0.1.0, which shared one mark, their stems.
  const erased = new Set<string>();
  const spared: string[] = [];
  const isOld = ({ modified }: Mark): boolean => modified.getTime() < keptSince;
  async function expire(mark: Mark): Promise<void> {
    const id = singleOf(mark);
    const isAnchor = id ? stemOf(id) === mark.stem : mark.holder === SINGLE;
    if (!isAnchor || !isOld(mark)) return;
    if (corrected.has(mark.stem)) {
      spared.push(id ?? mark.stem);
    } else if (!id) {
      await release(services, mark.stem, (each) => each.holder === SINGLE && isOld(each));
      erased.add(mark.stem);
    } else if (!(await charts.state(id)) && (await eraseSingle(services, id, "keep", keptSince))) {
      erased.add(id);
    }
  }
  await pMap(marksOn(storage, ""), expire, { concurrency: AT_ONCE, signal });
  if (erased.size > 0) await eraseFromReview(services, (id) => erased.has(id) || erased.has(stemOf(id)));
  if (spared.length > 0) log.warn({ charts: spared }, "retention spares single charts with corrections");
}

/** Deletes the batches that ended, and the single charts that were last sent, before that time. */
export async function expire(services: Services, keptSince: number, signal: AbortSignal): Promise<void> {
  const retention = { keptSince, corrected: await correctedStems(services.storage) };
  await expireBatches(services, retention);
  await expireSingles(services, retention, signal);
}
