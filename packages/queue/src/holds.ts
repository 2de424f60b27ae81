// Identical content is stored once for all who sent it. Each leaves a mark, and the content goes with the last mark.
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DERIVED, keys, type StoredFigure, stemOf } from "@unchart/pipeline";
import type { Listed } from "@unchart/storage";
import pMap from "p-map";
import { PREFIX } from "./redis.ts";
import { forgetDocument } from "./review/recount.ts";
import type { Services } from "./services.ts";

/** The holder of whatever is sent outside a batch. Other holders are batches' ids. */
export const SINGLE = "single";

const ERASING_MS = 60_000;
const RELEASES_AT_ONCE = 16;

export interface Hold extends Listed {
  stem: string;
  holder: string;
}

function erasingKey(stem: string): string {
  return `${PREFIX}:erasing:${stem}`;
}

/** A holder marks and then looks for an eraser; an eraser shows itself and then looks for marks. One sees the other. */
export async function hold({ storage, redis }: Services, holder: string, hash: string): Promise<void> {
  const key = `holds/${stemOf(hash)}.${holder}`;
  // A single chart's retention counts from the last time that it was sent.
  if (holder === SINGLE || !(await storage.has(key))) await storage.put(key, "");
  while (await redis.exists(erasingKey(stemOf(hash)))) await sleep(20);
}

/** Stores a file under its hash, for as long as the holder lasts. */
export async function keepFile(
  services: Services,
  holder: string,
  { hash, path }: { hash: string; path: string },
): Promise<void> {
  await hold(services, holder, hash);
  if (!(await services.storage.has(keys.file(hash)))) await services.storage.putFile(keys.file(hash), path);
}

/** Holds the figures that intake has found in a document. */
export async function keepFigures(
  services: Services,
  holder: string,
  documentHash: string,
  figures: readonly StoredFigure[],
): Promise<void> {
  const { storage } = services;
  const hashes = new Set(figures.flatMap(({ hash, forModel }) => (forModel ? [hash, forModel.hash] : [hash])));
  hashes.delete(documentHash);
  for (const hash of hashes) {
    await hold(services, holder, hash);
    if (await storage.has(keys.file(hash))) continue;
    for await (const { key } of storage.list(`contents/${stemOf(documentHash)}`)) await storage.remove(key);
    throw new Error("a figure was deleted while its document was being read");
  }
}

async function* holdsUnder({ storage }: Services, prefix: string): AsyncGenerator<Hold> {
  for await (const listed of storage.list(`holds/${prefix}`)) {
    const [, stem, holder] = /^holds\/(\w+)\.(\w+)$/.exec(listed.key) ?? [];
    if (stem && holder) yield { ...listed, stem, holder };
  }
}

async function release(services: Services, stem: string, hasLapsed: (hold: Hold) => boolean): Promise<void> {
  const { storage, redis } = services;
  await redis.set(erasingKey(stem), 1, "PX", ERASING_MS);
  try {
    const holds: Hold[] = [];
    for await (const each of holdsUnder(services, stem)) holds.push(each);
    for (const folder of holds.every(hasLapsed) ? DERIVED : []) {
      for await (const { key } of storage.list(`${folder}/${stem}`)) {
        await storage.remove(key);
        if (folder === "results") await services.charts.forget(basename(key, ".json"));
      }
    }
    // The marks go last, so that a crash leaves the work to be found again.
    for (const { key, holder } of holds.filter(hasLapsed)) {
      await forgetDocument(services, stem, holder);
      await storage.remove(key);
    }
  } finally {
    await redis.del(erasingKey(stem));
  }
}

/** Removes the marks that have lapsed, and all content that is left with none. One process at a time may do so. */
export async function releaseHolds(
  services: Services,
  hasLapsed: (hold: Hold) => boolean,
  signal: AbortSignal,
): Promise<void> {
  async function* stems(): AsyncGenerator<string> {
    let last = "";
    for await (const each of holdsUnder(services, "")) {
      signal.throwIfAborted();
      if (!hasLapsed(each) || each.stem === last) continue;
      last = each.stem;
      yield last;
    }
  }
  await pMap(stems(), (stem) => release(services, stem, hasLapsed), { concurrency: RELEASES_AT_ONCE });
}
