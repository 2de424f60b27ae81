import { existsSync, realpathSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { keys, type Report, withoutExtension } from "@unchart/pipeline";
import { ifMissing, type Storage, writeWhole } from "@unchart/storage";
import { RESULT_VERSION, type Result, tableOf, toCsv } from "@unchart/table";

export const DATA_FOLDER = ".unchart";
export const REPORT_FILE = "unchart-report.jsonl";

const CROP = /\.p\d+\.f\d+\.(?:png|jpg)$/;
// File systems allow 255 bytes, and the suffixes of a figure and of a half-written file need some.
const LONGEST_NAME_BYTES = 200;

function shortened(relative: string): string {
  const cut = (part: string): string =>
    Buffer.from(part)
      .subarray(0, LONGEST_NAME_BYTES)
      .toString()
      .replace(/\uFFFD$/, "");
  return relative.split("/").map(cut).join("/");
}

/** `chart`, then `chart.png`, then `chart.png.2` and so on. */
export function* stemsFor(relative: string): Generator<string, never> {
  yield shortened(withoutExtension(relative));
  for (let copy = 1; ; copy++) yield shortened(relative) + (copy === 1 ? "" : `.${copy}`);
}

/** The result in a file; null if the file is someone else's, `undefined` if there is none. */
async function resultAt(path: string): Promise<Result | null | undefined> {
  const text = await readFile(path, "utf8").catch(ifMissing);
  if (text === undefined) return undefined;
  try {
    const result = JSON.parse(text) as Result;
    return result.version === RESULT_VERSION && typeof result.origin?.file === "string" && Array.isArray(result.cells)
      ? result
      : null;
  } catch {
    return null;
  }
}

/** Tells whether a path among the inputs was written by `extract`. */
export function ownFilesOf(out: string, exports: readonly string[]): (realPath: string) => boolean {
  const named = [out, ...exports].filter(existsSync).map((path) => realpathSync(path));
  return (realPath) => {
    if (named.includes(realPath) || realPath.endsWith(sep + DATA_FOLDER) || realPath.endsWith(REPORT_FILE)) return true;
    return CROP.test(realPath) && existsSync(`${withoutExtension(realPath)}.json`);
  };
}

/** The folder that `--out` names. It replaces only what it wrote for the same input. */
export class OutputFolder {
  readonly root: string;
  readonly #storage: Storage;
  readonly #claimed = new Set<string>();

  constructor(root: string, storage: Storage) {
    this.root = realpathSync(root);
    this.#storage = storage;
  }

  /** Gives each result's name below the folder, less its extension. */
  async write({ relative, results }: Report): Promise<string[]> {
    const names: string[] = [];
    for (const result of results) {
      const { name, earlier } = await this.#claim(relative, result);
      await this.#save(join(this.root, name), result, earlier);
      names.push(name);
    }
    return names;
  }

  async #claim(relative: string, { origin }: Result): Promise<{ name: string; earlier: Result | undefined }> {
    const { whole, page, figure, hash, file } = origin!;
    for (const stems = stemsFor(relative); ; ) {
      const name = stems.next().value + (whole ? "" : `.p${page}.f${figure}`);
      // Some file systems ignore case and the form of accents.
      const claim = name.normalize().toLowerCase();
      if (this.#claimed.has(claim)) continue;
      const base = join(this.root, name);
      const earlier = await resultAt(`${base}.json`);
      const isFree =
        earlier === undefined && ![".csv", ...(whole ? [] : [".png", ".jpg"])].some((end) => existsSync(base + end));
      const isOurs = earlier && (earlier.origin!.hash === hash || resolve(earlier.origin!.file) === resolve(file));
      if (!isFree && !isOurs) continue;
      this.#claimed.add(claim);
      return { name, earlier: earlier ?? undefined };
    }
  }

  /** The JSON goes first, since it is what marks the other files as ours. */
  async #save(base: string, result: Result, earlier: Result | undefined): Promise<void> {
    const { figure, origin, stop } = result;
    const [table, crop] = [`${base}.csv`, `${base}.${figure!.mediaType === "image/png" ? "png" : "jpg"}`];
    if (earlier?.id !== result.id) {
      if (earlier)
        await Promise.all((origin!.whole ? [table] : [table, crop]).map((path) => rm(path, { force: true })));
      await writeWhole(`${base}.json`, `${JSON.stringify(result)}\n`);
    }
    if (stop !== "unread" && !existsSync(table)) await writeWhole(table, toCsv(tableOf(result)));
    if (!origin!.whole && !existsSync(crop))
      await writeWhole(crop, (await this.#storage.get(keys.file(figure!.hash)))!);
  }
}
