import { join } from "node:path";
import {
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
} from "@unchart/pipeline";
import {
  type BatchFigure,
  batchKeys,
  emptyOutcome,
  hold,
  type Input,
  type Item,
  keepFigures,
  keepFile,
  type Outcome,
  readInput,
  readOutcome,
  type Services,
  settleInput,
  writeInputs,
} from "@unchart/queue";
import { putJson, withScratch } from "@unchart/storage";

export interface Desk {
  services: Services;
  pool: Pool;
  fetcher: Fetcher;
  /** Stops a document between pages. What has been measured is kept. */
  draining: AbortSignal;
}

interface Opened {
  item: Item;
  input: Input;
  path: string;
}

async function* entriesOf(services: Services, { item, input, path }: Opened, scratch: string): AsyncGenerator<Input> {
  let isFirst = true;
  for await (const source of sourcesInFile(path, input.file, { scratch })) {
    const entry = { ...input, file: source.file, named: false };
    if (source.kind === "document") {
      const hash = await hashFile(source.path);
      await keepFile(services, item.id, { hash, path: source.path }).finally(source.release);
      yield { ...entry, from: { hash } };
    } else if (source.kind === "failed") {
      if (isFirst && source.file === input.file) raise(source.failure);
      yield { ...entry, from: { failure: source.failure } };
    } else {
      yield { ...entry, from: "passed-over" };
    }
    isFirst = false;
  }
}

/** Each entry becomes an input of its own, so that all workers share a large zip. */
async function unpack(services: Services, opened: Opened): Promise<Outcome> {
  const { item, input } = opened;
  const entries = await withScratch((scratch) =>
    writeInputs(services.storage, item.id, item.key, entriesOf(services, opened, scratch)),
  );
  return { ...emptyOutcome(input, entries > 0 ? "unpacked" : "no-charts"), entries };
}

async function read({ services, pool, draining }: Desk, { item, input, path }: Opened): Promise<Outcome> {
  const { storage, batches, configuration, metrics } = services;
  const { plan, estimate } = (await batches.record(item.id))!;
  const hash = typeof input.from === "object" && "hash" in input.from ? input.from.hash : await hashFile(path);
  await hold(services, item.id, hash);
  const file = { path, hash, password: configuration.resources.password };
  const {
    pages,
    figures: found,
    failures,
  } = await intakeDocument(file, {
    pool,
    storage,
    measure: plan.settings.measure,
    signal: draining,
    onPage: () => metrics.pages.inc(),
  });
  await keepFigures(
    services,
    item.id,
    hash,
    found.map(({ figure }) => figure),
  );
  const figures: BatchFigure[] = [];
  for (const each of found)
    figures.push(estimate ? { ...each, forecast: await forecastOf(taskOf(each.figure, plan), storage) } : each);
  const status = failures.length > 0 ? "failed" : figures.length > 0 ? "charts" : "no-charts";
  return { ...emptyOutcome(input, status), hash, pages, figures, failures };
}

async function examine(desk: Desk, item: Item): Promise<Outcome> {
  const { services, fetcher } = desk;
  const input = await readInput(services.storage, item);
  async function open(path: string): Promise<Outcome> {
    const format = await formatOfFile(path);
    if (format === "ZIP") return unpack(services, { item, input, path });
    return input.named || isDocument(format, input.file)
      ? read(desk, { item, input, path })
      : emptyOutcome(input, "passed-over");
  }
  const { from } = input;
  if (from === "passed-over") return emptyOutcome(input, from);
  if ("failure" in from) return raise(from.failure);
  if ("hash" in from) return services.storage.withFile(keys.file(from.hash), open);
  return withScratch(async (folder) => {
    await fetcher.copy(from.source, join(folder, "input"));
    return open(join(folder, "input"));
  });
}

/** Charts that an earlier try found keep their places, and so their keys. */
function after(earlier: Outcome | undefined, outcome: Outcome): Outcome {
  const placeOf = ({ place }: BatchFigure): string => `${place.hash} ${place.page} ${place.figure}`;
  const known = new Set(earlier?.figures.map(placeOf));
  return {
    ...outcome,
    figures: [...(earlier?.figures ?? []), ...outcome.figures.filter((each) => !known.has(placeOf(each)))],
  };
}

/** Finds what one input of a batch holds, stores that, and then counts it. */
export async function takeInput(desk: Desk, item: Item): Promise<void> {
  const { services } = desk;
  const { storage, batches } = services;
  if ((await batches.stateFor(item)) !== "running") return;
  const earlier = await readOutcome(storage, item);
  if (earlier && earlier.status !== "failed") return settleInput(services, item, earlier);
  const outcome = after(earlier, await examine(desk, item));
  await putJson(storage, batchKeys.outcome(item), outcome);
  await settleInput(services, item, outcome);
}
