import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { fileFailure, UnchartError, withoutExtension } from "@unchart/pipeline";
import { type Csv, readCsv } from "../csv-file.ts";
import type { Logs } from "../score/hits.ts";
import { readSheet, type Sheet } from "../score/sheet.ts";

/** What a set's manifest says of a chart. */
interface Traits {
  kind?: string | undefined;
  library?: string | undefined;
  logs: Logs;
}

export interface KnownChart extends Traits {
  name: string;
  picture: string;
  truth: Sheet;
}

export interface ChartSet {
  charts: KnownChart[];
  /** Pictures with no true table, or with no number in it. */
  passedOver: string[];
}

const PICTURE = /^(?!\._).+\.(?:png|jpe?g|webp|gif|tiff?)$/i;

function traitsIn({ rows }: Csv): Map<string, Traits> {
  const plain = rows.map((row) => row.map((cell) => cell.toLowerCase()));
  const top = plain.findIndex((row) => row.includes("name"));
  if (top < 0) throw new Error('no column is named "name"');
  return new Map(
    rows.slice(top + 1).map((row) => {
      const under = (heading: string): string | undefined => row[plain[top]!.indexOf(heading)] || undefined;
      const [name = "", tags = ""] = [under("name"), under("tags")];
      const logs = { x: tags.includes("log-x"), y: tags.includes("log-y") };
      const traits = { kind: under("kind") ?? under("type"), library: under("library"), logs };
      return [PICTURE.test(name) ? withoutExtension(name) : name, traits];
    }),
  );
}

export function filesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error: unknown) => {
    throw new UnchartError("bad-usage", `${folder}: ${fileFailure(error).message}`);
  });
}

/** Reads a folder of pictures with their true tables: side by side, or in `png/` and `tables/`. */
export async function loadSet(folder: string): Promise<ChartSet> {
  const isSplit = existsSync(join(folder, "png"));
  const [pictures, tables] = isSplit ? [join(folder, "png"), join(folder, "tables")] : [folder, folder];
  const manifest = join(folder, "manifest.tsv");
  const traits = existsSync(manifest) ? await readCsv(manifest, traitsIn) : undefined;
  const csvFiles = (await filesIn(tables)).filter((file) => /\.csv$/i.test(file));
  const tableFiles = new Map(csvFiles.map((file) => [withoutExtension(file), file]));
  const set: ChartSet = { charts: [], passedOver: [] };
  for (const file of (await filesIn(pictures)).filter((name) => PICTURE.test(name)).sort()) {
    const [name, picture] = [withoutExtension(file), join(pictures, file)];
    const truth = tableFiles.has(name) ? await readSheet(join(tables, tableFiles.get(name)!)) : undefined;
    if (!truth?.entries.flat().some(Boolean)) set.passedOver.push(picture);
    else set.charts.push({ name, picture, truth, logs: { x: false, y: false }, ...traits?.get(name) });
  }
  if (set.charts.length > 0) return set;
  throw new UnchartError(
    "bad-usage",
    `${folder} holds no picture with a table of numbers: give NAME.png beside NAME.csv, or png/NAME.png and tables/NAME.csv`,
  );
}
