import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { corrected, type Placed } from "@unchart/pipeline";
import { folderStorage, getJson, ifMissing, putJson, type Storage, writeWhole } from "@unchart/storage";
import type { Box, Result } from "@unchart/table";
import { DATA_FOLDER, REVIEW_FOLDER } from "../folder/layout.ts";

/** Where a run's relative paths start from, and where it kept its figures. */
export interface Run {
  cwd: string;
  data: string;
  /** Absent for a run of 0.1.0, whose results say where their input lies only relative to `cwd`. */
  stamps?: true;
}

/** What people have done to the results in an output folder. */
export class FolderReview {
  readonly logs: Storage;
  readonly #root: string;

  constructor(root: string) {
    this.#root = root;
    this.logs = folderStorage(join(root, REVIEW_FOLDER));
  }

  /** The result to write for a reading. A corrected one takes its file, so the reading is kept beside the log. */
  async apply(reading: Result, neighbours: readonly Box[]): Promise<Result> {
    if (!reading.origin) return reading;
    const result = await corrected(this.logs, reading as Placed, neighbours);
    const key = `readings/${reading.id}.json`;
    if (result.review && !(await this.logs.has(key))) await putJson(this.logs, key, reading);
    return result;
  }

  /** The reading behind a result in the folder. A figure that only people have found has none. */
  async readingBehind(result: Placed): Promise<Placed | undefined> {
    if (!result.review) return result;
    const { latest } = result.review;
    const reading = latest && (await getJson<Result>(this.logs, `readings/${latest}.json`));
    // Where the log is gone too, the file is all that is left, and a further correction starts from it.
    return latest ? { ...(reading || result), origin: result.origin } : undefined;
  }

  get #runsFile(): string {
    return join(this.#root, DATA_FOLDER, "runs.json");
  }

  /** The latest first. */
  async runs(): Promise<Run[]> {
    return JSON.parse((await readFile(this.#runsFile, "utf8").catch(ifMissing)) ?? "[]");
  }

  /** Lets the review page find the documents and figures, wherever it is started. */
  async noteRun(data: string): Promise<void> {
    const run: Run = { cwd: process.cwd(), data: resolve(data), stamps: true };
    const others = (await this.runs()).filter(
      ({ cwd, data, stamps }) => !stamps || ((cwd !== run.cwd || data !== run.data) && existsSync(cwd)),
    );
    await writeWhole(this.#runsFile, JSON.stringify([run, ...others]));
  }
}
