import { createReadStream, existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { itemOf } from "@unchart/api";
import type { QueueItem } from "@unchart/client";
import { type Failure, idOf, type Location, type Placed } from "@unchart/pipeline";
import { ifMissing } from "@unchart/storage";
import { figureSuffix, type Origin } from "@unchart/table";
import pMap from "p-map";
import { jsonNamesIn, REPORT_FILE } from "../folder/layout.ts";
import { stemOf } from "../folder/ownership.ts";
import { inputOf, resultFileAt } from "../folder/result-file.ts";
import { complain } from "../terminal.ts";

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
  location?: Location | undefined;
  hash?: string | undefined;
  errors: Failure[];
  charts: Set<string>;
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

  addChart(name: string, result: Placed, location?: Location): string {
    const { origin } = result;
    const { file, hash } = origin;
    const [key, document] = [idOf(name), idOf(file, hash)];
    const relative = stemOf({ name, suffix: figureSuffix(origin) }) + extname(file);
    if (!this.documents.has(document)) this.addDocument({ file, hash, relative, errors: [] });
    this.remove(key, document);
    const listed = this.documents.get(document)!;
    listed.location ??= location;
    listed.charts.add(key);
    this.charts.set(key, { name, document, origin, item: itemOf(key, result) });
    return key;
  }

  /** A document goes with its last chart, since a run has then read another revision of it. */
  remove(key: string, unlessIn?: string): void {
    const document = this.charts.get(key)?.document;
    if (document === undefined || document === unlessIn) return;
    const { charts } = this.documents.get(document)!;
    charts.delete(key);
    if (charts.size === 0) this.documents.delete(document);
    this.charts.delete(key);
  }

  chartsOf({ charts }: ListedDocument): ListedChart[] {
    return [...charts].map((key) => this.charts.get(key)!);
  }

  /** The copies of each document. */
  byHash(): Map<string, ListedDocument[]> {
    const copies = new Map<string, ListedDocument[]>();
    for (const document of this.documents.values())
      if (document.hash) copies.set(document.hash, [...(copies.get(document.hash) ?? []), document]);
    return copies;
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
      const { file, relative, location, hash, status, errors } = JSON.parse(line) as ListedDocument & {
        status: string;
      };
      const isSafe = /^[0-9a-f]*$/.test(hash ?? "") && !relative.split(/[\\/]/).includes("..");
      if (status === "passed-over" || !isSafe) continue;
      // One whose charts were all read is known by their files, which may be newer than the report.
      if (status === "charts") this.documents.get(idOf(file, hash))?.errors.splice(0);
      else
        this.addDocument({
          file,
          relative,
          location: location && { ...location, path: resolve(this.#root, location.path) },
          hash,
          errors,
        });
    }
  }

  async scan(): Promise<void> {
    this.#reportTime = await this.#timeOfReport();
    const gone = new Set(this.charts.keys());
    await this.#readReport().catch(({ message }: Error) => complain(`${REPORT_FILE} was passed over: ${message}`));
    const read = async (name: string): Promise<void> => {
      const { result, stamp } = (await resultFileAt(this.#root, name)) ?? {};
      if (result) gone.delete(this.addChart(name, result, stamp && inputOf(this.#root, name, stamp)));
    };
    await pMap(jsonNamesIn(this.#root), read, { concurrency: READS_AT_ONCE });
    for (const key of gone) this.remove(key);
  }
}
