// Where things lie in the folder that `--out` names.
import { existsSync, realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, join, posix } from "node:path";
import { withoutExtension } from "@unchart/pipeline";

export const DATA_FOLDER = ".unchart";
/** In plain sight and apart from the data folder, which people may take for a cache and delete. */
export const REVIEW_FOLDER = "unchart-review";
export const REPORT_FILE = "unchart-report.jsonl";
export const INDEX_FILE = "unchart-index.tsv";
export const OVERLAY = ".overlay.png";

const CROP = /\.p\d+\.f\d+\.(?:png|jpg)$/;
const HOLD_NO_RESULTS = [DATA_FOLDER, REVIEW_FOLDER, ".git", "node_modules"];

/** Tells whether a path among the inputs was written by `extract` or `fields`. */
export function ownFilesOf(out: string, exports: readonly string[] = []): (realPath: string) => boolean {
  const named = [out, join(out, REVIEW_FOLDER), ...exports].filter(existsSync).map((path) => realpathSync(path));
  return (realPath) => {
    const name = basename(realPath);
    if (named.includes(realPath) || name === DATA_FOLDER || name.endsWith(REPORT_FILE) || name === INDEX_FILE)
      return true;
    if (realPath.endsWith(OVERLAY)) return existsSync(`${realPath.slice(0, -OVERLAY.length)}.json`);
    return CROP.test(realPath) && existsSync(`${withoutExtension(realPath)}.json`);
  };
}

/** The JSON files below the root, less their extension. A folder that cannot be read holds none of ours. */
export async function* jsonNamesIn(root: string, folder = ""): AsyncGenerator<string> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
  const wanted = entries.filter((entry) =>
    entry.isDirectory() ? !HOLD_NO_RESULTS.includes(entry.name) : entry.isFile() && entry.name.endsWith(".json"),
  );
  for (const entry of wanted.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const name = posix.join(folder, entry.name);
    if (entry.isDirectory()) yield* jsonNamesIn(root, name);
    else yield name.slice(0, -".json".length);
  }
}
