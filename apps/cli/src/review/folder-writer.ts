import { join } from "node:path";
import type { Placed, Report } from "@unchart/pipeline";
import pLimit from "p-limit";
import { type Means, removeFiles, saveFiles } from "../folder/chart-files.ts";
import { withWriteLock } from "../folder/locks.ts";
import { OutputFolder, type Written } from "../folder/output-folder.ts";
import type { Input } from "../folder/ownership.ts";
import { resultFileAt } from "../folder/result-file.ts";
import { complain } from "../terminal.ts";

// The index is written whole, so a burst of corrections shares one writing.
const INDEX_DELAY_MS = 2000;

/** Changes the files of the folder under review, and then its index. */
export class FolderWriter {
  readonly #root: string;
  readonly #means: Means;
  readonly #inTurn = pLimit(1);
  readonly #indexing = pLimit(1);
  #folder: Promise<OutputFolder> | undefined;
  #indexTimer: NodeJS.Timeout | undefined;

  constructor(root: string, means: Means) {
    this.#root = root;
    this.#means = means;
  }

  /** For a file that was dropped on the page. */
  write(report: Report): Promise<Written> {
    return this.#inTurn(async () => (await this.#opened()).write(report)).finally(() => this.#changed());
  }

  /** `replace`, `remove` and `addBoxed` are for use inside this. */
  exclusively(change: () => Promise<void>): Promise<void> {
    return this.#inTurn(() => withWriteLock(this.#root, change)).finally(() => this.#changed());
  }

  async replace(name: string, result: Placed): Promise<void> {
    const earlier = await resultFileAt(this.#root, name);
    if (earlier) await saveFiles(join(this.#root, name), { result, stamp: earlier.stamp }, earlier, this.#means);
  }

  async remove(name: string): Promise<void> {
    const stored = await resultFileAt(this.#root, name);
    if (stored) await removeFiles(join(this.#root, name), stored);
  }

  async addBoxed(input: Input, result: Placed): ReturnType<OutputFolder["addBoxed"]> {
    return (await this.#opened()).addBoxed(input, result);
  }

  /** Writes the index now if it is due. */
  flush(): Promise<void> {
    const isDue = this.#indexTimer !== undefined;
    clearTimeout(this.#indexTimer);
    this.#indexTimer = undefined;
    return this.#indexing(async () => {
      if (!isDue) return;
      const { listing } = await this.#opened();
      await listing.scan();
      await Promise.all([listing.writeCache(), listing.writeIndex()]);
    }).catch(({ message }: Error) => complain(`the index could not be written: ${message}`));
  }

  #changed(): void {
    this.#indexTimer ??= setTimeout(() => this.flush(), INDEX_DELAY_MS);
  }

  #opened(): Promise<OutputFolder> {
    this.#folder ??= OutputFolder.open(this.#root, this.#means);
    return this.#folder;
  }
}
