import { readFile } from "node:fs/promises";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import type { Location, Placed } from "@unchart/pipeline";
import { ifMissing } from "@unchart/storage";
import { RESULT_VERSION } from "@unchart/table";

const NO_TABLE = {
  xName: "",
  rows: [],
  columns: [],
  cells: [],
  uncertainty: 0,
  spread: { mean: 0, median: 0, max: 0 },
};
const WHOLE_DOCUMENT = { page: 1, figure: 1, whole: true, box: { left: 0, top: 0, right: 0, bottom: 0 } };

/** What a result's file says of the input that it belongs to. Those of 0.1.0 have none. */
export interface Stamp {
  /** Relative to the file, so that inputs and outputs may be moved together. */
  input: Location;
  /** The name that it was written under. Under any other, it is a copy that someone has made. */
  name: string;
  /** True when its table has a row for each cell, as `--long` asks. */
  long?: true;
}

export interface ResultFile {
  result: Placed;
  stamp: Stamp | undefined;
}

export function locationFrom(folder: string, { path, entry }: Location): Location {
  return { path: relative(folder, path).replaceAll(sep, posix.sep), entry };
}

export function stampOf(root: string, name: string, input: Location): Stamp {
  return { input: locationFrom(dirname(join(root, name)), input), name };
}

export function inputOf(root: string, name: string, { input }: Stamp): Location {
  return { path: resolve(root, dirname(name), input.path), entry: input.entry };
}

function parsed(text: string): ResultFile | null {
  const { written, ...result } = JSON.parse(text) as Placed & { written?: Stamp };
  const { version, id, origin, review } = result;
  // These go into the names of files, and a folder may come from anyone.
  const names = [id, origin.hash, review?.latest ?? id, origin.page ?? 1, origin.figure ?? 1];
  const isOurs = version === RESULT_VERSION && names.every((name) => /^[0-9a-f]+$/.test(String(name)));
  if (!isOurs || typeof origin.file !== "string") return null;
  const stamp = typeof written?.input?.path === "string" ? written : undefined;
  if (result.fields) return { result: { ...result, ...NO_TABLE, origin: { ...origin, ...WHOLE_DOCUMENT } }, stamp };
  return Array.isArray(result.cells) ? { result, stamp } : null;
}

/** The chart or the fields in NAME.json; null if the file is someone else's, `undefined` if there is none. */
export async function resultFileAt(root: string, name: string): Promise<ResultFile | null | undefined> {
  const text = await readFile(join(root, `${name}.json`), "utf8").catch(ifMissing);
  try {
    return text === undefined ? undefined : parsed(text);
  } catch {
    return null;
  }
}
