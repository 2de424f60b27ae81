import {
  failureOf,
  intakeDocument,
  keys,
  loneFigure,
  noChartResult,
  Pool,
  taskOf,
  UnchartError,
} from "@unchart/pipeline";
import { type Attempt, endChart, type Running, type Services, startWorker, type Upload } from "@unchart/queue";

async function takeIn(services: Services, pool: Pool, attempt: Attempt, { hash, name, plan }: Upload): Promise<void> {
  const { storage, charts, queues, configuration } = services;
  const contents = await storage.withFile(keys.file(hash), (path) =>
    intakeDocument(
      { path, hash, password: configuration.resources.password },
      { pool, storage, measure: plan.settings.measure },
    ),
  );
  const found = loneFigure(contents, "submit it as a batch");
  if (!found) return endChart(services, attempt, { result: noChartResult(attempt.id) });
  const task = { ...taskOf(found.figure, plan), id: attempt.id, origin: { file: name, ...found.place } };
  if (await charts.begin(attempt, task)) await queues.aggregate(attempt);
}

/** Decodes and measures uploads, in child processes. */
export async function startIntake(services: Services): Promise<Running> {
  const { resources } = services.configuration;
  const pool = new Pool(resources.processes, resources);
  // A second job for each process keeps it busy while the first one's results are stored.
  const worker = await startWorker(services, "intake", pool.size * 2, async (attempt) => {
    const state = await services.charts.state(attempt.id);
    if (state?.attempt !== attempt.attempt || !state.upload) return;
    try {
      await takeIn(services, pool, attempt, state.upload);
    } catch (error) {
      // The file's own faults are final. Ours are worth another try.
      if (!(error instanceof UnchartError) || error.code === "internal") throw error;
      await endChart(services, attempt, { failure: failureOf(error) });
    }
  });
  return { close: () => worker.close().finally(() => pool.close()) };
}
