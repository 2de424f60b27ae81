import type { CorrectionsChoice, InputEnding } from "@unchart/client";
import {
  type Failure,
  type Forecast,
  type FoundFigure,
  idOf,
  neighboursOf,
  notInStorage,
  type Plan,
} from "@unchart/pipeline";
import { getJson, putJson, type Storage } from "@unchart/storage";
import type { Box } from "@unchart/table";
import { LRUCache } from "lru-cache";
import type { Item } from "./store.ts";

export const BATCH_VERSION = 1;
const CHUNK_INPUTS = 500;
const CACHE_BYTES = 16 * 2 ** 20;

/** What never changes about a batch. */
export interface BatchRecord {
  id: string;
  name?: string | undefined;
  created: string;
  /** The version of unchart that made it, and its plan's recipe. 0.1.0 noted none. */
  release?: string;
  /** A hash of the idempotency key. */
  key?: string | undefined;
  submitted: number;
  metadataFields: string[];
  plan: Plan;
  estimate: boolean;
  webhook?: string | undefined;
}

export interface Input {
  /** The caller's own, or else the file's name. A zip's entries have the zip's. */
  id: string;
  file: string;
  metadata: Record<string, unknown>;
  /** Where the bytes are. An entry of a zip may have none, being no document or unreadable. */
  from: { source: string } | { hash: string } | { failure: Failure } | "passed-over";
  /** Whether it was asked for by name, so that it fails if it is no document. */
  named: boolean;
}

export interface BatchFigure extends FoundFigure {
  forecast?: Forecast | undefined;
  /** The version of unchart that found and measured it. 0.1.0 noted none. */
  release?: string;
  /** Set if it had no result when a later release found the input's figures anew. It is then no chart of the batch. */
  replaced?: true;
}

/** How a figure is read. What a later release has found never takes the id of an earlier one's result. */
export function planFor({ plan, release }: BatchRecord, figure: Pick<BatchFigure, "release">): Plan {
  return figure.release === release ? plan : { ...plan, recipe: idOf(plan.recipe, figure.release) };
}

/** What an input turned out to hold. A retry or an upgrade only appends to its figures, so the keys of charts stay. */
export interface Outcome {
  version: typeof BATCH_VERSION;
  input: Input;
  status: InputEnding;
  hash?: string | undefined;
  pages: number;
  entries: number;
  figures: BatchFigure[];
  failures: Failure[];
}

/** Where batches lie in storage. */
export const batchKeys = {
  record: (id: string): string => `batches/${id}.json`,
  /** An empty file, which lasts until the batch has been erased. */
  deleted: (id: string, corrections: CorrectionsChoice): string => `batches/${id}.deleted-${corrections}-corrections`,
  states: (id: string): string => `batch-data/${id}/states/`,
  state: (id: string, revision: number): string => `batch-data/${id}/states/${String(revision).padStart(12, "0")}.json`,
  folder: (id: string): string => `batch-data/${id}`,
  inputs: (id: string, zip: string, chunk: number): string => `batch-data/${id}/inputs/${idOf(zip, chunk)}.json`,
  outcome: ({ id, key }: Item): string => `batch-data/${id}/outcomes/${idOf(key)}.json`,
  failure: ({ id, key }: Item): string => `batch-data/${id}/failures/${idOf(key)}.json`,
};

// Neighbours are read one after another, and share a chunk of inputs or an outcome.
const recent = new LRUCache<string, object>({ maxSize: CACHE_BYTES });

/** `pick` may find nothing in a copy that has since grown, and then the file is read again. */
async function pickFrom<T extends object, Part>(
  storage: Storage,
  key: string,
  pick: (whole: T) => Part | undefined,
): Promise<Part | undefined> {
  const known = recent.get(key) as T | undefined;
  const part = known && pick(known);
  if (part) return part;
  const content = await storage.get(key);
  if (!content) return undefined;
  const whole = JSON.parse(content.toString()) as T;
  recent.set(key, whole, { size: content.length });
  return pick(whole);
}

/** Stores the inputs of a batch, or with `zip` the entries of that input. Gives their number. */
export async function writeInputs(
  storage: Storage,
  id: string,
  zip: string,
  inputs: AsyncIterable<Input>,
): Promise<number> {
  let [chunk, count] = [[] as Input[], 0];
  const flush = (): Promise<void> =>
    putJson(storage, batchKeys.inputs(id, zip, Math.floor((count - 1) / CHUNK_INPUTS)), chunk);
  for await (const input of inputs) {
    count++;
    if (chunk.push(input) < CHUNK_INPUTS) continue;
    await flush();
    chunk = [];
  }
  if (chunk.length > 0) await flush();
  return count;
}

export async function readInput(storage: Storage, { id, key }: Item): Promise<Input> {
  const path = key.split(".");
  const number = Number(path.pop());
  const chunk = batchKeys.inputs(id, path.join("."), Math.floor(number / CHUNK_INPUTS));
  const input = await pickFrom(storage, chunk, (inputs: Input[]) => inputs[number % CHUNK_INPUTS]);
  if (!input) throw notInStorage(`input ${key}`);
  return input;
}

export function readOutcome(storage: Storage, item: Item): Promise<Outcome | undefined> {
  return getJson(storage, batchKeys.outcome(item));
}

export function readFigure(
  storage: Storage,
  { id, key }: Item,
): Promise<(BatchFigure & { input: Input; neighbours: Box[] }) | undefined> {
  const [inputKey = "", index] = key.split("-");
  return pickFrom(storage, batchKeys.outcome({ id, key: inputKey }), ({ input, figures }: Outcome) => {
    const found = figures[Number(index)];
    return (
      found && {
        ...found,
        input,
        neighbours: neighboursOf(
          found.place,
          figures.flatMap(({ place, replaced }) => (replaced ? [] : place)),
        ),
      }
    );
  });
}
