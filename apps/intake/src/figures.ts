import { keys, type StoredFigure, stemOf } from "@unchart/pipeline";
import type { HoldingStorage } from "@unchart/queue";

/** Holds a document's figures. Where its contents were known, intake has neither written nor held them. */
export async function holdFigures(
  storage: HoldingStorage,
  documentHash: string,
  figures: readonly StoredFigure[],
): Promise<void> {
  const hashes = new Set(figures.flatMap(({ hash, forModel }) => (forModel ? [hash, forModel.hash] : [hash])));
  hashes.delete(documentHash);
  for (const hash of hashes) {
    await storage.hold(hash);
    if (await storage.has(keys.file(hash))) continue;
    for await (const { key } of storage.list(`contents/${stemOf(documentHash)}`)) await storage.remove(key);
    throw new Error("a figure was deleted while its document was being read");
  }
}
