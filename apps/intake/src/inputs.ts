import {
  type BatchFigure,
  batchHolder,
  batchKeys,
  chartsOf,
  holding,
  type Item,
  isBoxed,
  type Outcome,
  readOutcome,
  settleInput,
} from "@unchart/queue";
import { putJson } from "@unchart/storage";
import { examine, type Job } from "./examine.ts";
import { withFound } from "./merge.ts";
import { examineAgain, unfinishedIn } from "./upgrade.ts";

function withStatus(outcome: Outcome): Outcome {
  if (outcome.hash === undefined) return outcome;
  const hasCharts = outcome.figures.some(({ replaced }) => !replaced);
  return { ...outcome, status: outcome.failures.length > 0 ? "failed" : hasCharts ? "charts" : "no-charts" };
}

/** For a retry, or after an upgrade. */
async function takeAgain(job: Job, earlier: Outcome, unfinished: readonly BatchFigure[]): Promise<Outcome> {
  const outcome = await (unfinished.length > 0 ? examineAgain(job, earlier, unfinished) : examine(job));
  const known = earlier.figures.map(
    (each): BatchFigure => (unfinished.includes(each) ? { ...each, replaced: true } : each),
  );
  const boxed = (await chartsOf(job.services, job.item.key, earlier)).filter(({ key }) => isBoxed(key));
  return {
    ...outcome,
    figures: withFound(
      known,
      boxed.map(({ origin }) => origin),
      outcome.figures,
    ),
  };
}

/** Finds what one input of a batch holds, stores that, and then counts it. */
export async function takeInput(
  means: Pick<Job, "services" | "pool" | "fetcher" | "draining">,
  item: Item,
): Promise<void> {
  const { services } = means;
  if ((await services.batches.stateFor(item)) !== "running") return;
  const storage = holding(services, batchHolder(item.id));
  const job: Job = { ...means, item, storage, record: (await services.batches.record(item.id))! };
  const earlier = await readOutcome(storage, item);
  const unfinished = earlier ? await unfinishedIn(job, earlier) : [];
  if (earlier && earlier.status !== "failed" && unfinished.length === 0) return settleInput(services, item, earlier);
  const outcome = withStatus(await (earlier ? takeAgain(job, earlier, unfinished) : examine(job)));
  await putJson(storage, batchKeys.outcome(item), outcome);
  await settleInput(services, item, outcome);
}
