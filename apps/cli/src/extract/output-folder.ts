import { existsSync, realpathSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import {
  figuresBeyond,
  hashOf,
  overlayOf,
  type Pool,
  type Report,
  standingAt,
  withoutExtension,
} from "@unchart/pipeline";
import { ifMissing, writeWhole } from "@unchart/storage";
import { fieldsResultOf, figureSuffix, hasTable, type Result, tableOf, toCsv } from "@unchart/table";
import pMap from "p-map";
import { resultAt } from "../result-file.ts";
import { DATA_FOLDER, FolderReview, REVIEW_FOLDER } from "../review/folder-review.ts";
import { stemsFor } from "../stems.ts";

export const REPORT_FILE = "unchart-report.jsonl";

const OVERLAY = ".overlay.png";
const CROP = /\.p\d+\.f\d+\.(?:png|jpg)$/;
/** Tells whether a path among the inputs was written by `extract`. */
export function ownFilesOf(out: string, exports: readonly string[]): (realPath: string) => boolean {
  const named = [out, ...exports].filter(existsSync).map((path) => realpathSync(path));
  const review = join(realpathSync(out), REVIEW_FOLDER);
  return (realPath) => {
    if (named.includes(realPath) || realPath.endsWith(sep + DATA_FOLDER) || realPath.endsWith(REPORT_FILE)) return true;
    if (realPath.endsWith(OVERLAY)) return existsSync(`${realPath.slice(0, -OVERLAY.length)}.json`);
    return realPath === review || (CROP.test(realPath) && existsSync(`${withoutExtension(realPath)}.json`));
  };
}

function csvOf(result: Result): string | undefined {
  return hasTable(result) ? toCsv(tableOf(result)) : undefined;
}

/** Someone who has changed a table in a spreadsheet has made a correction too, so that file is moved aside. */
async function clearTable(base: string, earlier: Result): Promise<void> {
  const table = await readFile(`${base}.csv`, "utf8").catch(ifMissing);
  if (table === undefined || table === csvOf(earlier)) return rm(`${base}.csv`, { force: true });
  await rename(`${base}.csv`, `${base}.edited-${hashOf(table).slice(0, 6)}.csv`);
}

export interface Means {
  picture(hash: string): Promise<Uint8Array | undefined>;
  pool: Pool;
  /** Whether every chart gets an overlay. One that is there is kept up to date in any case. */
  overlay?: boolean;
}

/** The folder that `--out` names. It replaces only what it wrote for the same input. */
export class OutputFolder {
  readonly root: string;
  readonly #means: Means;
  readonly #review: FolderReview;
  readonly #claimed = new Set<string>();

  constructor(root: string, means: Means) {
    this.root = realpathSync(root);
    this.#means = means;
    this.#review = new FolderReview(this.root);
  }

  /** Gives the report as people have corrected it, and each result's name below the folder, less its extension. */
  async write(read: Report): Promise<{ report: Report; names: string[] }> {
    const { file, hash, relative, status } = read;
    const { logs } = this.#review;
    const results = await pMap(read.results, (reading) => this.#review.apply(reading), { concurrency: 8 });
    const found = results.map(({ origin }) => origin!);
    for (const origin of hash ? await figuresBeyond(logs, { file, hash }, found) : [])
      results.push((await standingAt(logs, { origin }))!.result);
    const names: string[] = [];
    for (const result of results) names.push(await this.add(relative, result));
    const report = { ...read, results, status: status === "no-charts" && results.length > 0 ? "charts" : status };
    return { report, names };
  }

  async add(relative: string, result: Result): Promise<string> {
    const { name, earlier } = await this.#claim(relative, result);
    await this.#save(join(this.root, name), result, earlier);
    return name;
  }

  async replace(name: string, result: Result): Promise<void> {
    const base = join(this.root, name);
    if (result.fields) return writeWhole(`${base}.json`, `${JSON.stringify(fieldsResultOf(result))}\n`);
    await this.#save(base, result, (await resultAt(`${base}.json`)) ?? undefined);
  }

  async #claim(relative: string, { origin }: Result): Promise<{ name: string; earlier: Result | undefined }> {
    const { whole, hash, file } = origin!;
    for (const stems = stemsFor(relative); ; ) {
      const name = stems.next().value + figureSuffix(origin!);
      // Some file systems ignore case and the form of accents.
      const claim = name.normalize().toLowerCase();
      if (this.#claimed.has(claim)) continue;
      const base = join(this.root, name);
      const earlier = await resultAt(`${base}.json`);
      const others = [".csv", OVERLAY, ...(whole ? [] : [".png", ".jpg"])];
      const isFree = earlier === undefined && !others.some((end) => existsSync(base + end));
      const isOfInput = earlier && (earlier.origin.hash === hash || resolve(earlier.origin.file) === resolve(file));
      if (!isFree && !(isOfInput && !earlier.fields)) continue;
      this.#claimed.add(claim);
      return { name, earlier: earlier ?? undefined };
    }
  }

  /** The JSON goes first, since it is what marks the other files as ours. */
  async #save(base: string, result: Result, earlier: Result | undefined): Promise<void> {
    const { figure, origin, id, review } = result;
    const [table, overlay] = [`${base}.csv`, base + OVERLAY];
    const crop = origin!.whole ? undefined : `${base}.${figure!.mediaType === "image/png" ? "png" : "jpg"}`;
    const wantsOverlay = this.#means.overlay || existsSync(overlay);
    if (earlier?.id !== id || JSON.stringify(earlier.review) !== JSON.stringify(review)) {
      if (earlier) await Promise.all([clearTable(base, earlier), rm(overlay, { force: true })]);
      if (earlier && crop && earlier.figure?.hash !== figure!.hash) await rm(crop, { force: true });
      await writeWhole(`${base}.json`, `${JSON.stringify(result)}\n`);
    }
    if (hasTable(result) && !existsSync(table)) await writeWhole(table, csvOf(result)!);
    const [lacksCrop, lacksOverlay] = [crop && !existsSync(crop), wantsOverlay && !existsSync(overlay)];
    const picture = (lacksCrop || lacksOverlay) && (await this.#means.picture(figure!.hash));
    if (picture && lacksCrop) await writeWhole(crop!, picture);
    if (picture && lacksOverlay) await writeWhole(overlay, await overlayOf(this.#means.pool, picture, result));
  }
}
