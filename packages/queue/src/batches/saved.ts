// A batch in storage: its record, which is written once, and its state. Each state is a new file under its revision,
// so that a slow writer never replaces a later one, and no key is written twice in a second.
import { basename } from "node:path";
import { keysUnder } from "@unchart/pipeline";
import { getJson, type Storage } from "@unchart/storage";
import { BATCH_VERSION, type BatchRecord, batchKeys } from "./records.ts";

/** All of a batch's hash that cannot be counted again from its stored outcomes and results. */
const SAVED_FIELDS = [
  ...["revision", "state", "reason", "since", "estimating", "notice", "spared"],
  ...["priority", "maxCalls", "maxDollars", "submittedBudget"],
  ...["calls", "inputTokens", "outputTokens", "dollars", "unconfirmed"],
];

export interface Saved {
  version: number;
  record: BatchRecord;
  /** In the record's file they are the first state, or for a batch of 0.1.0 the last that it saved. */
  fields: Record<string, string>;
}

export function savedFields(all: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(all).filter(([name]) => SAVED_FIELDS.includes(name)));
}

/** In rising order. */
export async function savedRevisions(storage: Storage, id: string): Promise<number[]> {
  return (await keysUnder(storage, batchKeys.states(id))).map((key) => Number(basename(key, ".json")));
}

async function latestState(storage: Storage, id: string): Promise<Saved["fields"] | undefined> {
  for (;;) {
    const revision = (await savedRevisions(storage, id)).at(-1);
    if (revision === undefined) return undefined;
    const fields = await getJson<Saved["fields"]>(storage, batchKeys.state(id, revision));
    // Otherwise a later one has just replaced it.
    if (fields) return fields;
  }
}

async function isDeleted(storage: Storage, id: string): Promise<boolean> {
  return (await storage.has(batchKeys.deleted(id, "keep"))) || storage.has(batchKeys.deleted(id, "erase"));
}

export async function loadSaved(storage: Storage, id: string): Promise<Saved | undefined> {
  // In the reverse of the order in which they are erased.
  const fields = (await isDeleted(storage, id)) ? { state: "deleted" } : await latestState(storage, id);
  const saved = await getJson<Saved>(storage, batchKeys.record(id));
  return saved?.version === BATCH_VERSION ? { ...saved, fields: fields ?? saved.fields } : saved;
}

export async function savedIds(storage: Storage): Promise<string[]> {
  return (await keysUnder(storage, "batches/")).map((key) => basename(key, ".json"));
}
