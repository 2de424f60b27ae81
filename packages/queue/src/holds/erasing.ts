import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DERIVED, keysUnder } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import pMap from "p-map";
import { batchKeys } from "../batches/records.ts";
import { PREFIX } from "../redis.ts";
import type { Services } from "../services.ts";
import { ERASING, isOfBatch, listMarks, type Mark, marksOn } from "./marks.ts";

const LOCK_MS = 12_000;
const LOOK_AGAIN_MS = 20;
const STEMS_AT_ONCE = 16;

export type HasLapsed = (mark: Mark) => boolean | Promise<boolean>;

function lockOf(stem: string): string {
  return `${PREFIX}:erasing:${stem}`;
}

/** A holder marks and then waits for any eraser; an eraser locks and then looks for marks. One sees the other. */
export async function waitForEraser({ redis }: Services, stem: string): Promise<void> {
  while (await redis.exists(lockOf(stem))) await sleep(LOOK_AGAIN_MS);
}

/** Does the work unless another process holds the lock, and says whether it did. A dead process's lock lapses. */
export async function ifUnlocked({ redis }: Services, lock: string, work: () => Promise<void>): Promise<boolean> {
  if (!(await redis.set(lock, 1, "PX", LOCK_MS, "NX"))) return false;
  const renewing = setInterval(() => redis.pexpire(lock, LOCK_MS).catch(() => {}), LOCK_MS / 4);
  try {
    await work();
    return true;
  } finally {
    clearInterval(renewing);
    await redis.del(lock);
  }
}

export async function withStemLocked(services: Services, stem: string, work: () => Promise<void>): Promise<void> {
  while (!(await ifUnlocked(services, lockOf(stem), work))) await sleep(LOOK_AGAIN_MS);
}

export async function hasCorrections(storage: Storage, stem: string): Promise<boolean> {
  return (await keysUnder(storage, `corrections/${stem}`)).length > 0;
}

/** Nothing can compute corrections again, so they go only if someone asked for that, and no last holder did not. */
async function takesCorrections(storage: Storage, lastMarks: readonly Mark[]): Promise<boolean> {
  const ofBatches = lastMarks.filter(isOfBatch).map(({ holder }) => storage.has(batchKeys.deleted(holder, "erase")));
  const answers = await Promise.all(ofBatches);
  if (answers.includes(false)) return false;
  return answers.length > 0 || lastMarks.some(({ holder }) => holder === ERASING.withCorrections);
}

async function eraseContent({ storage, charts }: Services, stem: string, lastMarks: readonly Mark[]): Promise<void> {
  const logs = (await takesCorrections(storage, lastMarks)) ? ["corrections"] : [];
  for (const folder of [...logs, "singles", ...DERIVED]) {
    for await (const { key } of storage.list(`${folder}/${stem}`)) {
      await storage.remove(key);
      if (folder === "results") await charts.forget(basename(key, ".json"));
    }
  }
}

/** Removes the marks on a stem that have lapsed, and its content if no other is left. */
export async function release(services: Services, stem: string, hasLapsed: HasLapsed): Promise<void> {
  const { storage } = services;
  await withStemLocked(services, stem, async () => {
    const marks = await listMarks(storage, stem);
    const lapsed = (await pMap(marks, async (mark) => ((await hasLapsed(mark)) ? [mark] : []))).flat();
    if (lapsed.length > 0 && lapsed.length === marks.length) await eraseContent(services, stem, lapsed);
    // The marks go last, so that a crash leaves the work to be found again.
    for (const { key } of lapsed) await storage.remove(key);
  });
}

/** The same for every stem. */
export async function releaseAll(services: Services, hasLapsed: HasLapsed, signal: AbortSignal): Promise<void> {
  async function* stems(): AsyncGenerator<string> {
    let last = "";
    for await (const mark of marksOn(services.storage, "")) {
      signal.throwIfAborted();
      if (mark.stem === last || !(await hasLapsed(mark))) continue;
      last = mark.stem;
      yield last;
    }
  }
  await pMap(stems(), (stem) => release(services, stem, hasLapsed), { concurrency: STEMS_AT_ONCE });
}
