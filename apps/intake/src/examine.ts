import { join } from "node:path";
import {
  type Contents,
  type Fetcher,
  forecastOf,
  formatOfFile,
  hashFile,
  intakeDocument,
  isDocument,
  keys,
  type Pool,
  raise,
  sourcesInFile,
  taskOf,
  VERSION,
} from "@unchart/pipeline";
import {
  type BatchFigure,
  type BatchRecord,
  emptyOutcome,
  type HoldingStorage,
  type Input,
  type Item,
  keepFile,
  type Outcome,
  planFor,
  readInput,
  type Services,
  writeInputs,
} from "@unchart/queue";
import { isOutOfSpace, withScratch } from "@unchart/storage";
import { holdFigures } from "./figures.ts";

/** One input of a batch, with the means to read it. */
export interface Job {
  services: Services;
  pool: Pool;
  fetcher: Fetcher;
  /** Stops a document between pages. What has been measured is kept. */
  draining: AbortSignal;
  item: Item;
  record: BatchRecord;
  /** Holds for the batch all that is written through it. */
  storage: HoldingStorage;
}

async function* entriesOf({ storage }: Job, input: Input, path: string, scratch: string): AsyncGenerator<Input> {
  const seen = new Set<string>();
  let isFirst = true;
  for await (const source of sourcesInFile(path, input.file, { scratch })) {
    const entry = { ...input, file: source.file, named: false };
    if (source.kind === "document") {
      const hash = await hashFile(source.path);
      await keepFile(storage, { hash, path: source.path }).finally(source.release);
      // An entry that a zip holds twice would repeat the ids of its cells.
      if (!seen.has(hash + source.file)) yield { ...entry, from: { hash } };
      seen.add(hash + source.file);
    } else if (source.kind === "failed") {
      if (isOutOfSpace(source.failure)) throw new Error(source.failure.message);
      if (isFirst && source.file === input.file) raise(source.failure);
      yield { ...entry, from: { failure: source.failure } };
    } else {
      yield { ...entry, from: "passed-over" };
    }
    isFirst = false;
  }
}

/** Each entry becomes an input of its own, so that all workers share a large zip. */
async function unpack(job: Job, input: Input, path: string): Promise<Outcome> {
  const { item, storage } = job;
  const entries = await withScratch((scratch) =>
    writeInputs(storage, item.id, item.key, entriesOf(job, input, path, scratch)),
  );
  return { ...emptyOutcome(input, entries > 0 ? "unpacked" : "no-charts"), entries };
}

export async function findFigures(
  job: Job,
  path: string,
  hash: string,
): Promise<Contents & { figures: BatchFigure[] }> {
  const { services, pool, draining, record, storage } = job;
  await storage.hold(hash);
  const file = { path, hash, password: services.configuration.resources.password };
  const onPage = (): void => services.metrics.pages.inc();
  const contents = await intakeDocument(file, {
    pool,
    storage,
    measure: record.plan.settings.measure,
    signal: draining,
    onPage,
  });
  await holdFigures(
    storage,
    hash,
    contents.figures.map(({ figure }) => figure),
  );
  return { ...contents, figures: contents.figures.map((found) => ({ ...found, release: VERSION })) };
}

async function read(job: Job, input: Input, path: string): Promise<Outcome> {
  const { record, storage } = job;
  const hash = typeof input.from === "object" && "hash" in input.from ? input.from.hash : await hashFile(path);
  const contents = await findFigures(job, path, hash);
  const figures: BatchFigure[] = contents.figures;
  for (const found of record.estimate ? figures : [])
    found.forecast = await forecastOf(taskOf(found.figure, planFor(record, found)), storage);
  return { ...emptyOutcome(input, "no-charts"), hash, pages: contents.pages, figures, failures: contents.failures };
}

/** Fetches and opens an input. A document's status is left for the caller to set. */
export async function examine(job: Job): Promise<Outcome> {
  const { storage, fetcher, item } = job;
  const input = await readInput(storage, item);
  async function open(path: string): Promise<Outcome> {
    const format = await formatOfFile(path);
    if (format === "ZIP") return unpack(job, input, path);
    return input.named || isDocument(format, input.file) ? read(job, input, path) : emptyOutcome(input, "passed-over");
  }
  const { from } = input;
  if (from === "passed-over") return emptyOutcome(input, from);
  if ("failure" in from) return raise(from.failure);
  if ("hash" in from) return storage.withFile(keys.file(from.hash), open);
  return withScratch(async (folder) => {
    await fetcher.copy(from.source, join(folder, "input"));
    return open(join(folder, "input"));
  });
}
