// Deleting removes the holder's anchor and then sweeps. A writer writes and then looks for the anchor. So either the
// sweep finds what was written, or the writer finds that it is too late and takes it back.
import { basename } from "node:path";
import { DERIVED, keys, stemOf } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import type { Services } from "../services.ts";
import { release, waitForEraser } from "./erasing.ts";
import { anchorOf, batchHolder, ERASING, type Holder, isOrphan, listMarks, markKey } from "./marks.ts";

export interface HoldingStorage extends Storage {
  /** Keeps all that is made from this content for as long as the holder lives. */
  hold(hash: string): Promise<void>;
}

/** The stem of the content that a key is made from, if it is such a key. */
function stemIn(key: string): string | undefined {
  return DERIVED.includes(key.split("/")[0]!) ? stemOf(basename(key)) : undefined;
}

export class HolderDeleted extends Error {
  override message = "this work has been deleted, or not every process uses the same data folder or bucket";
}

/** For a writer that has written below this stem. If its holder is gone, the content goes unless another holds it. */
export async function takeBackIfDeleted(services: Services, holder: Holder, stem: string): Promise<boolean> {
  const { storage } = services;
  if (await storage.has(anchorOf(holder))) return false;
  await storage.put(markKey(stem, ERASING.content), "");
  await release(services, stem, (mark) => isOrphan(storage, mark));
  return true;
}

async function checkWrite(services: Services, holder: Holder, key: string): Promise<void> {
  const stem = stemIn(key);
  if (stem) {
    if (await takeBackIfDeleted(services, holder, stem)) throw new HolderDeleted();
  } else if (!(await services.storage.has(anchorOf(holder)))) {
    await services.storage.remove(key);
    throw new HolderDeleted();
  }
}

/** Storage whose writes are taken back, and throw, once the holder has been deleted. */
export function fenced(services: Services, holder: Holder): Storage {
  const { storage } = services;
  return {
    ...storage,
    put: (key, content) => storage.put(key, content).finally(() => checkWrite(services, holder, key)),
    putFile: (key, path) => storage.putFile(key, path).finally(() => checkWrite(services, holder, key)),
  };
}

/** Fenced storage that also holds content before it writes it or relies on its being there. It serves one job. */
export function holding(services: Services, holder: Holder): HoldingStorage {
  const storage = fenced(services, holder);
  const held = new Map<string, Promise<void>>();
  async function mark(stem: string): Promise<void> {
    const key = markKey(stem, holder.name);
    // Setting the anchor again would revive a holder that has been deleted.
    if (stem !== holder.stem && !(await storage.has(key))) await services.storage.put(key, "");
    await waitForEraser(services, stem);
    if (await takeBackIfDeleted(services, holder, stem)) throw new HolderDeleted();
  }
  async function holdStem(stem: string | undefined): Promise<void> {
    if (stem === undefined) return;
    if (!held.has(stem)) held.set(stem, mark(stem));
    await held.get(stem);
  }
  return {
    ...storage,
    hold: (hash) => holdStem(stemOf(hash)),
    has: (key) => holdStem(stemIn(key)).then(() => storage.has(key)),
    put: (key, content) => holdStem(stemIn(key)).then(() => storage.put(key, content)),
    putFile: (key, path) => holdStem(stemIn(key)).then(() => storage.putFile(key, path)),
  };
}

/** Brings a holder to life, or renews it: a single chart's retention counts from its anchor's date. */
export async function startHolding(services: Services, holder: Holder): Promise<HoldingStorage> {
  const { storage } = services;
  do {
    await storage.put(anchorOf(holder), "");
    await waitForEraser(services, holder.stem);
  } while (!(await storage.has(anchorOf(holder))));
  return holding(services, holder);
}

/** Stores a file under its hash. */
export async function keepFile(storage: HoldingStorage, { hash, path }: { hash: string; path: string }): Promise<void> {
  if (!(await storage.has(keys.file(hash)))) await storage.putFile(keys.file(hash), path);
}

/** Storage for people's logs. An audit is fenced by its batch, and a correction by whoever holds its document. */
export function fencedLogs(services: Services): Storage {
  const { storage } = services;
  async function put(key: string, content: Uint8Array | string): Promise<void> {
    const [folder, name = ""] = key.split("/");
    if (folder === "batch-data") return fenced(services, batchHolder(name)).put(key, content);
    await storage.put(key, content);
    if (folder !== "corrections") return;
    await waitForEraser(services, stemOf(name));
    if ((await listMarks(storage, stemOf(name))).length > 0) return;
    await storage.remove(key);
    throw new HolderDeleted();
  }
  return { ...storage, put };
}
