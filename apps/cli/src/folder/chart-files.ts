// The files of one result: NAME.json, and for a chart its table, crop and overlay. `base` is their path up to NAME.
import { existsSync } from "node:fs";
import { readFile, rename, rm } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import { hashOf, overlayOf, type Pool } from "@unchart/pipeline";
import { ifMissing, writeWhole } from "@unchart/storage";
import { fieldsResultOf, hasTable, type Result } from "@unchart/table";
import { tableText } from "../extract/exports.ts";
import { OVERLAY } from "./layout.ts";
import type { ResultFile } from "./result-file.ts";

export interface Means {
  picture(hash: string): Promise<Uint8Array | undefined>;
  pool: Pool;
  /** Whether every chart gets an overlay. One that is there is kept up to date in any case. */
  overlay?: boolean;
  /** Whether tables have a row for each cell. Where it is not said, they stay as the document has them. */
  long?: boolean;
}

function csvOf({ result, stamp }: ResultFile): string | undefined {
  return hasTable(result) ? tableText(result, stamp?.long) : undefined;
}

/** A figure that is the whole file has none, and NAME.png may be the input itself. */
function cropOf(base: string, { origin, figure }: Result): string | undefined {
  return origin!.whole ? undefined : `${base}.${figure?.mediaType === "image/jpeg" ? "jpg" : "png"}`;
}

function jsonOf({ result, stamp }: ResultFile): string {
  return `${JSON.stringify({ ...(result.fields ? fieldsResultOf(result) : result), written: stamp })}\n`;
}

/** Someone who has changed a table in a spreadsheet has made a correction too, so that file is moved aside. */
async function clearTable(base: string, earlier: ResultFile): Promise<void> {
  const table = await readFile(`${base}.csv`, "utf8").catch(ifMissing);
  if (table === undefined || table === csvOf(earlier)) return rm(`${base}.csv`, { force: true });
  await rename(`${base}.csv`, `${base}.edited-${hashOf(table).slice(0, 6)}.csv`);
}

/** Removes what was made from the earlier result and does not hold for the next, if there is one. */
async function clearOutdated(base: string, before: ResultFile, after?: ResultFile): Promise<void> {
  const [earlier, next] = [before.result, after?.result];
  if (earlier.fields) return;
  if (earlier.id === next?.id && JSON.stringify(earlier.review) === JSON.stringify(next.review)) {
    const isLong = before.stamp?.long || after!.stamp?.long;
    return isLong && csvOf(before) !== csvOf(after!) ? clearTable(base, before) : undefined;
  }
  await Promise.all([clearTable(base, before), rm(base + OVERLAY, { force: true })]);
  const crop = cropOf(base, earlier);
  if (crop && earlier.figure?.hash !== next?.figure?.hash) await rm(crop, { force: true });
}

/** Whether a result that has no JSON there yet could write its other files without replacing someone's. */
export function hasRoomFor(base: string, { fields, origin }: Result): boolean {
  const ends = fields ? [] : [".csv", OVERLAY, ...(origin!.whole ? [] : [".png", ".jpg"])];
  return !ends.some((end) => existsSync(base + end));
}

/** The JSON goes first, since it is what marks the other files as ours. */
export async function saveFiles(
  base: string,
  next: ResultFile,
  earlier: ResultFile | undefined,
  means: Means,
): Promise<void> {
  const { result } = next;
  const [table, overlay, crop] = [`${base}.csv`, base + OVERLAY, cropOf(base, result)];
  const wantsOverlay = means.overlay || existsSync(overlay);
  const json = jsonOf(next);
  if (earlier) await clearOutdated(base, earlier, next);
  if (!earlier || !isDeepStrictEqual(JSON.parse(jsonOf(earlier)), JSON.parse(json)))
    await writeWhole(`${base}.json`, json);
  if (result.fields) return;
  if (hasTable(result) && !existsSync(table)) await writeWhole(table, csvOf(next)!);
  const [lacksCrop, lacksOverlay] = [crop && !existsSync(crop), wantsOverlay && !existsSync(overlay)];
  const picture = (lacksCrop || lacksOverlay) && (await means.picture(result.figure!.hash));
  if (picture && lacksCrop) await writeWhole(crop!, picture);
  if (picture && lacksOverlay) await writeWhole(overlay, await overlayOf(means.pool, picture, result));
}

/** The JSON goes last, for the same reason. */
export async function removeFiles(base: string, stored: ResultFile): Promise<void> {
  await clearOutdated(base, stored);
  await rm(`${base}.json`, { force: true });
}
