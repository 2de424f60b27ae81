import pMap from "p-map";
import { type Failure, failureOf } from "../failure.ts";
import { hashFile } from "../identity.ts";
import { countChosen } from "../pages.ts";
import type { Configuration } from "../settings.ts";
import type { Source } from "../sources.ts";
import { type Intake, intakeDocument } from "../steps/intake.ts";
import { planOf, taskOf } from "../task.ts";
import { type Estimate, estimateOf, type Forecast, forecastOf } from "./estimate.ts";

export interface Survey {
  files: number;
  pages: number;
  charts: number;
  failures: (Failure & { file: string })[];
  estimate: Estimate;
}

/** Finds and measures the charts in this process, and asks no model. A later run reuses that work. */
export async function surveyFiles(
  sources: AsyncIterable<Source>,
  configuration: Configuration,
  intake: Omit<Intake, "measure">,
): Promise<Survey> {
  const { settings, resources } = configuration;
  const plan = planOf(configuration);
  const survey: Omit<Survey, "estimate"> = { files: 0, pages: 0, charts: 0, failures: [] };
  const total: Forecast = {};
  const seen = new Set<string>();

  async function take(path: string): Promise<Failure[]> {
    const file = { path, hash: await hashFile(path), password: resources.password };
    const { pages, figures, failures } = await intakeDocument(file, { ...intake, measure: settings.measure });
    survey.pages += countChosen(pages, intake.pages);
    survey.charts += figures.length;
    for (const { figure } of figures) {
      if (seen.has(figure.hash)) continue;
      seen.add(figure.hash);
      const forecast = await forecastOf(taskOf(figure, plan), intake.storage);
      for (const [name, amount] of Object.entries(forecast)) total[name] = (total[name] ?? 0) + amount;
    }
    return failures;
  }

  async function visit(source: Source): Promise<void> {
    if (source.kind === "passed-over") return;
    survey.files++;
    const failures =
      source.kind === "failed"
        ? [source.failure]
        : await take(source.path)
            .catch((error: unknown) => [failureOf(error)])
            .finally(source.release);
    intake.signal?.throwIfAborted();
    survey.failures.push(...failures.map((failure) => ({ file: source.file, ...failure })));
  }

  await pMap(sources, visit, { concurrency: intake.pool.size * 2 });
  return { ...survey, estimate: estimateOf(total, configuration) };
}
