import { join } from "node:path";
import { failureOf, type Report } from "@unchart/pipeline";
import { writeStreamed } from "../export-file.ts";
import { REPORT_FILE } from "../folder/layout.ts";
import type { OutputFolder, Written } from "../folder/output-folder.ts";
import { locationFrom } from "../folder/result-file.ts";
import type { Progress } from "./progress.ts";

/** A name that the folder cannot take fails its own file alone. */
async function written(folder: OutputFolder, report: Report): Promise<Written> {
  try {
    return await folder.write(report);
  } catch (error) {
    return {
      report: { ...report, status: "failed", results: [], failures: [...report.failures, failureOf(error)] },
      names: [],
    };
  }
}

/** Writes every chart's files, and a report with a line for each input. */
export async function extractToFolder(
  reports: AsyncIterable<Report>,
  folder: OutputFolder,
  progress: Progress,
): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for await (const read of reports) {
      const { report, names } = await written(folder, read);
      progress.add(report);
      const charts = report.results.map(({ stop, reason }, index) => ({ name: names[index], stop, reason }));
      const { file, relative, hash, status, failures: errors } = report;
      const location = report.location && locationFrom(folder.root, report.location);
      yield `${JSON.stringify({ file, relative, location, hash, status, charts, errors })}\n`;
    }
    await folder.removeLostEntries();
  }
  await writeStreamed(join(folder.root, REPORT_FILE), lines());
}
