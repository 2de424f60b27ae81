import { type Configuration, type Intake, sourcesIn, surveyFiles } from "@unchart/pipeline";
import { folderStorage, withScratch } from "@unchart/storage";
import { describeEstimate, labelled } from "../batches/describe.ts";
import { complain, counted } from "../terminal.ts";
import { describeFailure } from "./messages.ts";

interface Estimating extends Pick<Intake, "pool" | "pages" | "signal"> {
  data: string | undefined;
  isOwn: ((realPath: string) => boolean) | undefined;
  json: boolean;
}

/** Prints what reading the inputs would take, and gives the exit status. */
export async function printEstimate(
  inputs: readonly string[],
  configuration: Configuration,
  { data, isOwn, json, ...intake }: Estimating,
): Promise<number> {
  const survey = await withScratch((scratch) =>
    surveyFiles(sourcesIn(inputs, { scratch, isOwn }), configuration, {
      ...intake,
      storage: folderStorage(data ?? scratch),
    }),
  );
  const { files, pages, charts, failures, estimate } = survey;
  for (const failure of failures) complain(describeFailure(failure.file, failure));
  const found = `${counted(charts, "chart")} on ${counted(pages, "page")} of ${counted(files, "file")}`;
  process.stdout.write(json ? `${JSON.stringify(survey)}\n` : labelled({ found }) + describeEstimate(estimate));
  return failures.length > 0 ? 1 : 0;
}
