import {
  Fetcher,
  intakeDocument,
  intakeFields,
  keys,
  loneFigure,
  noChartResult,
  Pool,
  taskOf,
} from "@unchart/pipeline";
import {
  type Attempt,
  endChart,
  findSingleHolder,
  holding,
  type Running,
  type Services,
  startWorker,
  type Upload,
} from "@unchart/queue";
import { holdFigures } from "./figures.ts";
import { takeInput } from "./inputs.ts";

async function takeInFields(
  services: Services,
  pool: Pool,
  attempt: Attempt,
  { hash, name, plan }: Upload,
): Promise<void> {
  const { charts, queues, configuration } = services;
  const storage = holding(services, await findSingleHolder(services.storage, attempt.id));
  const task = await storage.withFile(keys.file(hash), (path) =>
    intakeFields({ path, hash, password: configuration.resources.password }, name, plan, { pool, storage }),
  );
  await holdFigures(storage, hash, task.fields!.pictures);
  if (await charts.begin(attempt, { ...task, id: attempt.id })) await queues.aggregate(attempt);
}

async function takeIn(services: Services, pool: Pool, attempt: Attempt, { hash, name, plan }: Upload): Promise<void> {
  const { charts, queues, configuration, metrics } = services;
  const storage = holding(services, await findSingleHolder(services.storage, attempt.id));
  const contents = await storage.withFile(keys.file(hash), (path) =>
    intakeDocument(
      { path, hash, password: configuration.resources.password },
      { pool, storage, measure: plan.settings.measure, onPage: () => metrics.pages.inc() },
    ),
  );
  await holdFigures(
    storage,
    hash,
    contents.figures.map(({ figure }) => figure),
  );
  const found = loneFigure(contents, "submit it as a batch");
  if (!found) return endChart(services, attempt, { result: noChartResult(attempt.id) });
  const task = { ...taskOf(found.figure, plan), id: attempt.id, origin: { file: name, ...found.place } };
  if (await charts.begin(attempt, task)) await queues.aggregate(attempt);
}

/** Decodes and measures uploads and batches' inputs, in child processes. */
export async function startIntake(services: Services): Promise<Running> {
  const { resources } = services.configuration;
  const pool = new Pool(resources.processes, resources);
  // A second job for each process keeps it busy while the first one's results are stored.
  const worker = await startWorker(services, "intake", pool.size * 2, async (attempt) => {
    const state = await services.charts.state(attempt.id);
    if (state?.attempt !== attempt.attempt) return;
    if (!state.upload) return services.queues.aggregate(attempt);
    await (state.upload.plan.fields ? takeInFields : takeIn)(services, pool, attempt, state.upload);
  });
  const fetcher = new Fetcher(resources);
  const inputs = await startWorker(services, "input", pool.size * 2, (item, draining) =>
    takeInput({ services, pool, fetcher, draining }, item),
  );
  return {
    async close() {
      await Promise.all([worker.close(), inputs.close()]).finally(() => pool.close());
    },
  };
}
