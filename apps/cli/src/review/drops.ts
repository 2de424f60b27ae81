import { copyFile, mkdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Received } from "@unchart/api";
import { type Configuration, failureOf, type Pool, Reader, type Report } from "@unchart/pipeline";
import type { Result } from "@unchart/table";
import pLimit from "p-limit";
import { DATA_FOLDER, REVIEW_FOLDER } from "../folder/layout.ts";

const LONGEST_NAME = 60;

/** Reads the files that are dropped on the page, as `extract` would. */
export class Drops {
  /** The consensus so far of the charts that a model is being asked about, by their ids. */
  readonly open = new Map<string, { file: string; interim: Result }>();
  readonly #root: string;
  readonly #configuration: Configuration;
  readonly #pool: Pool;
  readonly #keep: (report: Report) => Promise<void>;
  readonly #limit = pLimit(2);
  readonly #closing = new AbortController();

  constructor(root: string, configuration: Configuration, pool: Pool, keep: (report: Report) => Promise<void>) {
    this.#root = root;
    this.#configuration = configuration;
    this.#pool = pool;
    this.#keep = keep;
  }

  get waiting(): number {
    return this.#limit.activeCount + this.#limit.pendingCount;
  }

  /** The files are kept, since there is no other copy to box a figure in or to read again. */
  async add(files: readonly Received[]): Promise<void> {
    for (const { path, name, hash } of files) {
      const safe = basename(name).replace(/[\p{Cc}\\:*?"<>|]|^\.+/gu, "_");
      const kept = join(this.#root, REVIEW_FOLDER, "dropped", hash.slice(0, 8), safe.slice(-LONGEST_NAME) || "upload");
      await mkdir(dirname(kept), { recursive: true });
      await copyFile(path, kept);
      void this.#limit(() => this.#read(kept));
    }
  }

  async #read(file: string): Promise<void> {
    const ids = new Set<string>();
    const onInterim = (interim: Result): void => {
      ids.add(interim.id);
      this.open.set(interim.id, { file, interim });
    };
    const options = { pool: this.#pool, data: join(this.#root, DATA_FOLDER), signal: this.#closing.signal, onInterim };
    const reader = new Reader(this.#configuration, options);
    try {
      for await (const report of reader.readAll([file])) await this.#keep(report);
    } catch (error) {
      await this.#keep({ file, relative: basename(file), status: "failed", results: [], failures: [failureOf(error)] });
    } finally {
      for (const id of ids) this.open.delete(id);
      await reader.close();
    }
  }

  close(): void {
    this.#limit.clearQueue();
    this.#closing.abort();
  }
}
