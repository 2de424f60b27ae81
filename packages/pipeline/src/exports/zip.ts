import { posix } from "node:path";
import { Readable } from "node:stream";
import { figureSuffix, hasTable, tableOf, toCsv } from "@unchart/table";
import { ZipFile } from "yazl";
import { withoutExtension } from "../sources.ts";
import { type Exported, exportIdOf } from "./rows.ts";

/** Safe on every file system, and unique by the chart's id. */
function nameOf({ inputId, result: { origin } }: Exported): string {
  const stem = withoutExtension(posix.basename(origin.file))
    .replace(/[^\p{L}\p{N}_-]+/gu, "_")
    .slice(0, 48);
  return `${stem || "chart"}${figureSuffix(origin)}.${exportIdOf(inputId, origin)}.csv`;
}

/** Resolves when the zip reaches the entry, so that tables are made no faster than they are read. */
function add(zip: ZipFile, name: string, content: string): Promise<void> {
  return new Promise((resolve) => {
    zip.addReadStreamLazy(name, (provide) => {
      provide(null, Readable.from([Buffer.from(content)]));
      resolve();
    });
  });
}

async function fill(zip: ZipFile, charts: AsyncIterable<Exported>): Promise<void> {
  const names = new Set<string>();
  for await (const chart of charts) {
    const name = nameOf(chart);
    if (!hasTable(chart.result) || names.has(name)) continue;
    names.add(name);
    await add(zip, name, toCsv(tableOf(chart.result)));
  }
  zip.end();
}

/** A wide table for each chart. */
export function zipOf(charts: AsyncIterable<Exported>): Readable {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  fill(zip, charts).catch((error: Error) => output.destroy(error));
  return output;
}
