import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { keys, type Pool, type Reader } from "@unchart/pipeline";
import { FolderReview } from "../review/folder-review.ts";
import { REPORT_FILE } from "./layout.ts";
import { withRunLock } from "./locks.ts";
import { OutputFolder, type Scope } from "./output-folder.ts";

export interface Run extends Scope {
  out: string;
  data: string;
  reader: Reader;
  pool: Pool;
  signal: AbortSignal;
  overlay?: boolean;
  long?: boolean;
}

async function removeHalfWrittenReports(out: string): Promise<void> {
  for (const name of await readdir(out))
    if (/^\.\d+\./.test(name) && name.endsWith(REPORT_FILE)) await rm(join(out, name), { force: true });
}

/** Lends the output folder to one run at a time, and brings its index up to date however the run ends. */
export function withOutputFolder<T>(run: Run, work: (folder: OutputFolder) => Promise<T>): Promise<T> {
  const { out, data, reader, pool, signal, overlay, long, ...scope } = run;
  return withRunLock(out, signal, async () => {
    await removeHalfWrittenReports(out);
    await new FolderReview(out).noteRun(data);
    const picture = (hash: string): Promise<Buffer | undefined> => reader.storage.get(keys.file(hash));
    const folder = await OutputFolder.open(out, { picture, pool, overlay, long }, scope);
    try {
      return await work(folder);
    } finally {
      await folder.listing.scan();
      await Promise.all([folder.listing.writeCache(), scope.isFields || folder.listing.writeIndex()]);
    }
  });
}
