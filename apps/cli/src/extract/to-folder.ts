import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { failureOf, type Reader, type Report } from "@unchart/pipeline";
import { OutputFolder, REPORT_FILE } from "./output-folder.ts";
import type { Progress } from "./progress.ts";

/** A name that the folder cannot take fails its own file alone. */
async function written(folder: OutputFolder, report: Report): Promise<{ report: Report; names: string[] }> {
  try {
    return { report, names: await folder.write(report) };
  } catch (error) {
    return {
      report: { ...report, status: "failed", results: [], failures: [...report.failures, failureOf(error)] },
      names: [],
    };
  }
}

/** Writes every chart's files, and a report with a line for each input. */
export async function extractToFolder(
  reader: Reader,
  inputs: readonly string[],
  out: string,
  progress: Progress,
): Promise<void> {
  const folder = new OutputFolder(out, reader.storage);
  async function* lines(): AsyncGenerator<string> {
    for await (const read of reader.readAll(inputs, (path) => folder.isOwn(path))) {
      const { report, names } = await written(folder, read);
      progress.add(report);
      const charts = report.results.map(({ stop, reason }, index) => ({ name: names[index], stop, reason }));
      yield `${JSON.stringify({ file: report.file, status: report.status, charts, errors: report.failures })}\n`;
    }
  }
  const partial = join(out, `.${process.pid}.${REPORT_FILE}`);
  try {
    await pipeline(lines, createWriteStream(partial));
    await rename(partial, join(out, REPORT_FILE));
  } finally {
    await rm(partial, { force: true });
  }
}
