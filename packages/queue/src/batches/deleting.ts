import { basename } from "node:path";
import type { CorrectionsChoice } from "@unchart/client";
import { keysUnder, stemOf } from "@unchart/pipeline";
import type { Storage } from "@unchart/storage";
import pMap from "p-map";
import { markKey } from "../holds/marks.ts";
import { forgetDocuments } from "../review/recount.ts";
import type { Services } from "../services.ts";
import { batchKeys } from "./records.ts";

const READS_AT_ONCE = 16;

/** The stems of all documents that people have corrected. */
export async function correctedStems(storage: Storage): Promise<Set<string>> {
  return new Set((await keysUnder(storage, "corrections/")).map((key) => stemOf(basename(key))));
}

export async function countHeld(storage: Storage, id: string, stems: Iterable<string>): Promise<number> {
  const held = await pMap(stems, (stem) => storage.has(markKey(stem, id)), { concurrency: READS_AT_ONCE });
  return held.filter(Boolean).length;
}

/** Stops the batch and hides it. The collector then erases its files. */
export async function deleteBatch(
  { storage, batches }: Services,
  id: string,
  corrections: CorrectionsChoice,
): Promise<void> {
  // The file is empty so that a batch can be deleted from a full disk.
  await storage.put(batchKeys.deleted(id, corrections), "");
  await batches.control(id, "deleted");
}

/** Takes a batch out of Redis, and touches no file. */
export async function dropFromIndex(services: Services, id: string): Promise<void> {
  await forgetDocuments(services, id);
  await services.batches.run("forget", id);
}

/** The last step of deleting, once the batch holds no content. */
export async function eraseOwnFiles(services: Services, id: string): Promise<void> {
  const { storage } = services;
  await storage.removeFolder(batchKeys.folder(id));
  await storage.remove(batchKeys.record(id));
  // The notes of its deletion, and any part of the record that a killed writer left.
  for await (const { key } of storage.list(`batches/${id}`)) await storage.remove(key);
  await dropFromIndex(services, id);
}
