import type { BatchChart } from "@unchart/client";
import { chartIdOf, type Exported, exportIdOf, type Failure, keys } from "@unchart/pipeline";
import { getJson } from "@unchart/storage";
import type { Result } from "@unchart/table";
import { pMapIterable } from "p-map";
import type { Services } from "../services.ts";
import { batchKeys, readFigure } from "./records.ts";
import type { Item } from "./store.ts";

const READS_AT_ONCE = 16;

/** Charts are reviewed in the order of this figure, the highest first. */
function doubtOf({ uncertainty }: Result): number {
  return uncertainty;
}

/** The one place where a batch's chart is loaded: every export, list and count comes through here. */
export async function loadChart({ storage, batches }: Services, item: Item): Promise<BatchChart | undefined> {
  const [record, found] = await Promise.all([batches.record(item.id), readFigure(storage, item)]);
  if (!record || !found) return undefined;
  const { input, place, figure } = found;
  const origin = { file: input.file, ...place };
  const about = {
    key: item.key,
    chartId: exportIdOf(input.id, origin),
    inputId: input.id,
    metadata: input.metadata,
    origin,
  };
  const result = await getJson<Result>(storage, keys.result(chartIdOf(figure.hash, record.plan)));
  if (!result) {
    const error = (await batches.hasFailed(item))
      ? await getJson<Failure>(storage, batchKeys.failure(item))
      : undefined;
    return { ...about, status: error ? "failed" : "open", error, cells: 0, trusted: 0, result: null };
  }
  const { title, stop, usage, cells } = result;
  const counts = { cells: cells.length, trusted: cells.filter(({ trusted }) => trusted).length };
  return {
    ...about,
    status: "done",
    title,
    stop,
    usage,
    doubt: doubtOf(result),
    ...counts,
    result: { ...result, origin },
  };
}

/**
 * Takes note of the chart as it now loads: its doubt and cells are counted afresh, and it comes after every
 * cursor given out so far. Gives false if it has no result.
 */
export async function markChanged(services: Services, item: Item): Promise<boolean> {
  const chart = await loadChart(services, item);
  if (chart?.doubt === undefined) return false;
  await services.batches.finishChart(item, { ...chart, doubt: chart.doubt });
  return true;
}

/** The charts that have finished or changed since a cursor, in the order of the inputs, and the cursor after them. */
export async function chartsSince(
  services: Services,
  id: string,
  after: number,
): Promise<{ charts: AsyncIterable<Exported>; cursor: number }> {
  const { keys: changed, cursor } = await services.batches.changed(id, "chart", "done", after);
  const ordered = changed.sort(
    (a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10) || a.length - b.length || (a < b ? -1 : 1),
  );
  async function load(key: string): Promise<Exported> {
    const chart = await loadChart(services, { id, key });
    if (!chart?.result) throw new Error(`the result of chart ${key} is not in storage`);
    return { ...chart, result: { ...chart.result, origin: chart.origin } };
  }
  return { charts: pMapIterable(ordered, load, { concurrency: READS_AT_ONCE }), cursor };
}
