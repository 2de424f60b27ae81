// An input whose charts an earlier release left unfinished.
import { chartIdOf, isFinal, keys, VERSION } from "@unchart/pipeline";
import { type BatchFigure, type Outcome, planFor } from "@unchart/queue";
import { examine, findFigures, type Job } from "./examine.ts";
import { placeOnPage } from "./merge.ts";

/** The figures that another release found, and that have no result. */
export async function unfinishedIn({ services, record }: Job, { figures }: Outcome): Promise<BatchFigure[]> {
  const unfinished: BatchFigure[] = [];
  for (const found of figures) {
    if (found.replaced || found.release === VERSION) continue;
    const result = keys.result(chartIdOf(found.figure.hash, planFor(record, found)));
    if (!(await services.storage.has(result))) unfinished.push(found);
  }
  return unfinished;
}

async function examineCrops(job: Job, earlier: Outcome, crops: readonly BatchFigure[]): Promise<Outcome> {
  const outcome: Outcome = {
    ...earlier,
    figures: [],
    failures: earlier.failures.filter(({ page }) => page !== undefined),
  };
  for (const crop of crops) {
    const { hash } = crop.figure;
    const { figures, failures } = await job.storage.withFile(keys.file(hash), (path) => findFigures(job, path, hash));
    outcome.figures.push(...figures.map((found) => ({ ...found, place: placeOnPage(found.place, crop) })));
    outcome.failures.push(...failures.map((failure) => ({ ...failure, page: crop.place.page })));
  }
  return outcome;
}

/** Finds the figures anew in the document. If its source has gone or changed, the stored crops stand in for it. */
export async function examineAgain(job: Job, earlier: Outcome, unfinished: readonly BatchFigure[]): Promise<Outcome> {
  const outcome = await examine(job).catch((error: unknown) => {
    if (!isFinal(error)) throw error;
  });
  const found = outcome && outcome.hash === earlier.hash ? outcome : await examineCrops(job, earlier, unfinished);
  // The estimate has counted this input already.
  return { ...found, figures: found.figures.map(({ forecast: _, ...figure }) => figure) };
}
