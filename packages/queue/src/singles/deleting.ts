import type { CorrectionsChoice } from "@unchart/client";
import { type Contents, type DocumentText, idOf, keys, keysUnder, type StoredFigure, stemOf } from "@unchart/pipeline";
import { getJson, type Storage } from "@unchart/storage";
import { release, withStemLocked } from "../holds/erasing.ts";
import {
  anchorOf,
  ERASING,
  findSingleHolder,
  isOfBatch,
  isOrphan,
  listMarks,
  markKey,
  SINGLE,
} from "../holds/marks.ts";
import { PREFIX } from "../redis.ts";
import { forgetSingles } from "../review/singles.ts";
import type { Services } from "../services.ts";
import { singleKey } from "./records.ts";

/** Counts requests that the collector look at every mark. */
export const SWEEP_WANTED = `${PREFIX}:sweep-wanted`;
/** The start of the keys of the audits of single charts. */
export const SINGLES_AUDITS = `audits/${idOf("singles")}.`;

/** The stems of the figures and pages that intake has stored for a document. */
async function pictureStems(storage: Storage, stem: string): Promise<Set<string>> {
  const pictures: StoredFigure[] = [];
  for (const key of await keysUnder(storage, `contents/${stem}`))
    pictures.push(...((await getJson<Contents>(storage, key))?.figures ?? []).map(({ figure }) => figure));
  for (const key of await keysUnder(storage, `texts/${stem}`))
    pictures.push(...((await getJson<Partial<DocumentText>>(storage, key))?.pictures ?? []));
  return new Set(pictures.flatMap(({ hash, forModel }) => (forModel ? [hash, forModel.hash] : [hash])).map(stemOf));
}

/** Removes the names and values that the review page has listed or drawn from these single charts. */
export async function eraseFromReview(services: Services, isGone: (id: string) => boolean): Promise<void> {
  const { storage } = services;
  await forgetSingles(services, isGone);
  for (const key of await keysUnder(storage, SINGLES_AUDITS)) {
    const entry = await getJson<{ cells?: { key: string }[] }>(storage, key);
    if (entry?.cells?.some((cell) => isGone(cell.key))) await storage.remove(key);
  }
}

/**
 * Erases a single chart that has ended, with all of its document that nobody else holds. It does nothing, and gives
 * false, if the chart was last sent at `keptSince` or later.
 */
export async function eraseSingle(
  services: Services,
  id: string,
  corrections: CorrectionsChoice,
  keptSince = Infinity,
): Promise<boolean> {
  const { storage, charts, redis } = services;
  const holder = await findSingleHolder(storage, id);
  const [pictures, wasRead] = await Promise.all([pictureStems(storage, holder.stem), storage.has(keys.result(id))]);
  let isKept = false;
  await withStemLocked(services, holder.stem, async () => {
    const marks = await listMarks(storage, holder.stem);
    isKept = marks.some((mark) => mark.holder === holder.name && mark.modified.getTime() >= keptSince);
    if (isKept) return;
    await storage.put(markKey(holder.stem, corrections === "erase" ? ERASING.withCorrections : ERASING.content), "");
    await storage.remove(anchorOf(holder));
    // Other single charts of the document have results of their own, but a batch may use this one.
    if (!marks.some(isOfBatch)) await storage.remove(keys.result(id));
    await storage.remove(singleKey(id));
    await charts.forget(id, ["done", "failed", "cancelled"]);
  });
  if (isKept) return false;
  for (const stem of new Set([holder.stem, ...pictures]))
    await release(services, stem, (mark) =>
      mark.holder === SINGLE ? holder.name === SINGLE : isOrphan(storage, mark),
    );
  // An intake that was cut short has held figures that no file lists.
  if (!wasRead) await redis.incr(SWEEP_WANTED);
  return true;
}
