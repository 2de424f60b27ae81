import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type Exported, exportCharts, longCsvOf, type Placed } from "@unchart/pipeline";
import { tableOf, toCsv } from "@unchart/table";
import { formatOfName, writeStreamed } from "../export-file.ts";
import { REPORT_FILE } from "../folder/layout.ts";

/** The one place where the charts of a folder that `extract` wrote are loaded for export. */
async function* chartsIn(out: string): AsyncGenerator<Exported> {
  for await (const line of createInterface({ input: createReadStream(join(out, REPORT_FILE)) })) {
    const { file, charts } = JSON.parse(line) as { file: string; charts: { name: string }[] };
    for (const { name } of charts) {
      const result = JSON.parse(await readFile(join(out, `${name}.json`), "utf8")) as Exported["result"];
      yield { inputId: file, metadata: {}, result: { ...result, origin: { ...result.origin, file } } };
    }
  }
}

/** A chart's CSV: a column for each series, or if `long`, its rows of an export. */
export function tableText(result: Placed, long = false): string {
  return long ? longCsvOf({ inputId: result.origin.file, metadata: {}, result }) : toCsv(tableOf(result));
}

export async function exportFolder(out: string, files: readonly string[]): Promise<void> {
  for (const file of files) await writeStreamed(file, exportCharts(formatOfName(file), chartsIn(out)));
}
