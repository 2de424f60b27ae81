// A single chart has a file in storage until it has a result, so that Redis can lose it.
import { basename } from "node:path";
import { type Failure, keysUnder } from "@unchart/pipeline";
import { getJson, type Storage } from "@unchart/storage";
import type { Upload } from "../chart-store.ts";

export type SingleRecord =
  | { status: "open"; upload: Upload }
  | { status: "failed" | "cancelled"; attempt: string; failure?: Failure | undefined };

export function singleKey(id: string): string {
  return `singles/${id}.json`;
}

export function readSingle(storage: Storage, id: string): Promise<SingleRecord | undefined> {
  return getJson(storage, singleKey(id));
}

export async function recordedSingles(storage: Storage): Promise<string[]> {
  return (await keysUnder(storage, "singles/")).map((key) => basename(key, ".json"));
}
