import { readFile } from "node:fs/promises";
import type { Placed } from "@unchart/pipeline";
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

/** The chart or the fields in a file; null if the file is someone else's, `undefined` if there is none. */
export async function resultAt(path: string): Promise<Placed | null | undefined> {
  const text = await readFile(path, "utf8").catch(ifMissing);
  if (text === undefined) return undefined;
  try {
    const result = JSON.parse(text) as Placed;
    const { version, id, origin, review } = result;
    // These go into the names of files, and a folder may come from anyone.
    const names = [id, origin.hash, review?.latest ?? id, origin.page ?? 1, origin.figure ?? 1];
    const isOurs = version === RESULT_VERSION && names.every((name) => /^[0-9a-f]+$/.test(String(name)));
    if (!isOurs || typeof origin.file !== "string") return null;
    if (result.fields) return { ...result, ...NO_TABLE, origin: { ...result.origin, ...WHOLE_DOCUMENT } };
    return Array.isArray(result.cells) ? result : null;
  } catch {
    return null;
  }
}
