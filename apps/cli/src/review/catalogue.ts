import { createReadStream, existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { createInterface } from "node:readline";
import { itemOf } from "@unchart/api";
import type { QueueItem } from "@unchart/client";
import { type Failure, idOf, type Placed } from "@unchart/pipeline";
import { ifMissing } from "@unchart/storage";
import type { Origin } from "@unchart/table";
import pMap from "p-map";
import { REPORT_FILE } from "../extract/output-folder.ts";
import { resultAt } from "../result-file.ts";
import { complain } from "../terminal.ts";
import { REVIEW_FOLDER } from "./folder-review.ts";

const READS_AT_ONCE = 16;

export interface ListedChart {
  /** Below the folder, less its extension. */
  name: string;
  document: string;
  origin: Origin;
  item: QueueItem;
}

export interface ListedDocument {
  file: string;
  /** What its charts' files are named after. */
  relative: string;
  hash?: string | undefined;
  errors: Failure[];
  charts: Set<string>;
}

async function* namesIn(root: string, folder = ""): AsyncGenerator<string> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(ifMissing);
  for (const entry of (entries ?? []).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const name = posix.join(folder, entry.name);
    if (entry.isDirectory() && !/^(?:\.unchart|\.git|node_modules)$/.test(entry.name) && entry.name !== REVIEW_FOLDER)
      yield* namesIn(root, name);
    else if (entry.isFile() && name.endsWith(".json")) yield name.slice(0, -".json".length);
  }
}

/** What an output folder holds. It goes by the files, since the report covers only the last run. */
export class Catalogue {
  readonly charts = new Map<string, ListedChart>();
  readonly documents = new Map<string, ListedDocument>();
  readonly #root: string;
  #reportTime: number | undefined;

  constructor(root: string) {
    this.#root = root;
  }

  addDocument(given: Omit<ListedDocument, "charts">): string {
    const key = idOf(given.file, given.hash);
    this.documents.set(key, { ...given, charts: this.documents.get(key)?.charts ?? new Set() });
    return key;
  }

  addChart(name: string, result: Placed): string {
    const { origin } = result;
    const { file, hash } = origin;
    const [key, document] = [idOf(name), idOf(file, hash)];
    if (!this.documents.has(document)) this.addDocument({ file, hash, relative: basename(file), errors: [] });
    this.#remove(key, document);
    this.documents.get(document)!.charts.add(key);
    this.charts.set(key, { name, document, origin, item: itemOf(key, result) });
    return key;
  }

  #remove(key: string, unlessIn?: string): void {
    const document = this.charts.get(key)?.document;
    if (document === undefined || document === unlessIn) return;
    this.documents.get(document)?.charts.delete(key);
    this.charts.delete(key);
  }

  async #timeOfReport(): Promise<number> {
    return (await stat(join(this.#root, REPORT_FILE)).catch(ifMissing))?.mtimeMs ?? 0;
  }

  /** True until the folder has been scanned, and again once `extract` has run into it. */
  async isStale(): Promise<boolean> {
    return this.#reportTime !== (await this.#timeOfReport());
  }

  /** It alone tells of the documents that failed or had no chart. */
  async #readReport(): Promise<void> {
    const report = join(this.#root, REPORT_FILE);
    for await (const line of existsSync(report) ? createInterface({ input: createReadStream(report) }) : []) {
      const { file, relative, hash, status, errors } = JSON.parse(line) as ListedDocument & { status: string };
      const isSafe = /^[0-9a-f]*$/.test(hash ?? "") && !relative.split(/[\\/]/).includes("..");
      if (status !== "passed-over" && isSafe) this.addDocument({ file, relative, hash, errors });
    }
  }

  async scan(): Promise<void> {
    this.#reportTime = await this.#timeOfReport();
    const gone = new Set(this.charts.keys());
    await this.#readReport().catch(({ message }: Error) => complain(`${REPORT_FILE} was passed over: ${message}`));
    const read = async (name: string): Promise<void> => {
      const result = await resultAt(join(this.#root, `${name}.json`));
      if (result) gone.delete(this.addChart(name, result));
    };
    await pMap(namesIn(this.#root), read, { concurrency: READS_AT_ONCE });
    for (const key of gone) this.#remove(key);
  }
}
