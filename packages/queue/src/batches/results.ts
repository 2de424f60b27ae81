import type { BatchChart } from "@unchart/client";
import {
  chartIdOf,
  corrected,
  type Exported,
  exportIdOf,
  type Failure,
  keys,
  type Subject,
  standingAt,
} from "@unchart/pipeline";
import { gistOf, stageOf } from "@unchart/review";
import { getJson } from "@unchart/storage";
import type { Origin, Result } from "@unchart/table";
import { pMapIterable } from "p-map";
import type { Services } from "../services.ts";
import { batchKeys, type Input, planFor, readFigure, readOutcome } from "./records.ts";
import type { Item } from "./store.ts";

const READS_AT_ONCE = 16;

/** Charts that people are through with rank below all doubt, so that the one index also counts them. */
export const RANKS = { accepted: -1, rejected: -2 };

const BOXED_KEY = /^([\d.]+)-p([1-9]\d*)f([1-9]\d*)$/;

/** The key of a figure that only people have found. It is the same whenever the index is rebuilt. */
export function boxedKey(inputKey: string, { page, figure }: Pick<Origin, "page" | "figure">): string {
  return `${inputKey}-p${page}f${figure}`;
}

export function isBoxed(key: string): boolean {
  return BOXED_KEY.test(key);
}

export interface Located extends Subject {
  input: Input;
  /** For a figure that intake found: where it is, and the id that it is read under. */
  found?: { origin: Origin; id: string };
}

/** A batch's chart, before any correction. */
export async function locateChart({ storage, batches }: Services, item: Item): Promise<Located | undefined> {
  const [, inputKey, page, number] = BOXED_KEY.exec(item.key) ?? [];
  if (inputKey) {
    const { input, hash } = (await readOutcome(storage, { ...item, key: inputKey })) ?? {};
    if (!input || !hash) return undefined;
    return { input, origin: { file: input.file, hash, page: Number(page), figure: Number(number) } };
  }
  if (!/^\d+(?:\.\d+)?-(?:0|[1-9]\d*)$/.test(item.key)) return undefined;
  const [record, found] = await Promise.all([batches.record(item.id), readFigure(storage, item)]);
  if (!record || !found || found.replaced) return undefined;
  const { input, place, figure, neighbours } = found;
  const [origin, id] = [{ file: input.file, ...place }, chartIdOf(figure.hash, planFor(record, found))];
  const reading = await getJson<Result>(storage, keys.result(id));
  return { input, origin, neighbours, found: { origin, id }, latest: reading && { ...reading, origin } };
}

/** The one place where a batch's chart is loaded: every export, list and count comes through here. */
export async function loadChart(services: Services, item: Item): Promise<BatchChart | undefined> {
  const { storage, batches } = services;
  const located = await locateChart(services, item);
  if (!located) return undefined;
  const { input, found, latest } = located;
  const result = found
    ? latest && (await corrected(storage, latest, located.neighbours))
    : (await standingAt(storage, located))?.result;
  const origin = result?.origin ?? found?.origin;
  if (!origin) return undefined;
  const about = {
    key: item.key,
    chartId: exportIdOf(input.id, origin),
    inputId: input.id,
    metadata: input.metadata,
    origin,
  };
  if (result) return { ...about, status: "done", ...gistOf(result), usage: result.usage, result };
  const error = (await batches.hasFailed(item)) ? await getJson<Failure>(storage, batchKeys.failure(item)) : undefined;
  return { ...about, status: error ? "failed" : "open", error, cells: 0, trusted: 0, result: null };
}

/**
 * Takes note of the chart as it now loads: its doubt and cells are counted afresh, and it comes after every
 * cursor given out so far. Gives false if it has no result.
 */
export async function markChanged(services: Services, item: Item): Promise<boolean> {
  const chart = await loadChart(services, item);
  if (chart?.doubt === undefined) return false;
  const { cells, trusted } = chart;
  const stage = stageOf(chart);
  const doubt = stage === "waiting" ? chart.doubt : RANKS[stage];
  await services.batches.finishChart(item, { cells, trusted, doubt, isBoxed: isBoxed(item.key) });
  return true;
}

/** The charts that have finished or changed since a cursor, in the order of the inputs, and the cursor after them. */
export async function chartsSince(
  services: Services,
  id: string,
  after: number,
): Promise<{ charts: AsyncIterable<Exported>; cursor: number }> {
  const { batches } = services;
  const { keys: changed, cursor } = await batches.changed(id, "chart", "done", await batches.ownCursor(id, after));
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
