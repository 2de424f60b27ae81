import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { PROMPT_VERSION } from "@unchart/vlm";
import manifest from "../../../package.json" with { type: "json" };
import type { Configuration } from "./settings.ts";

/** Part of every key but a reply's: an upgrade reads afresh, yet pays for no call again. */
export const VERSION: string = manifest.version;

export function hashOf(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

export async function hashFile(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

export function idOf(...parts: unknown[]): string {
  return hashOf(JSON.stringify(parts)).slice(0, 32);
}

/** How the name of everything that is made from this content starts, so that deleting the content can find it. */
export function stemOf(contentHash: string): string {
  return contentHash.slice(0, 16);
}

export function idUnder(contentHash: string, ...parts: unknown[]): string {
  return stemOf(contentHash) + idOf(contentHash, ...parts).slice(16);
}

export function isId(text: string): boolean {
  return /^[0-9a-f]{32}$/.test(text);
}

/** Stands for everything but the content that decides a result. Two servers may give one name to different models. */
export function recipeOf({ settings, resources }: Configuration): string {
  if (settings.models.length === 0) return idOf(VERSION);
  return idOf(
    VERSION,
    PROMPT_VERSION,
    { ...settings, lookahead: undefined },
    resources.baseUrl,
    resources.escalateBaseUrl,
  );
}

/** The storage folders whose names start with a `stemOf`. What points at a thing comes before it. */
export const DERIVED = ["contents", "results", "replies", "measurements", "texts", "files"];

/** Where things lie in storage. */
export const keys = {
  file: (hash: string): string => `files/${hash}`,
  contents: (documentHash: string, measured: boolean): string =>
    `contents/${idUnder(documentHash, measured, VERSION)}.json`,
  measurement: (figureHash: string): string => `measurements/${idUnder(figureHash, VERSION)}.json`,
  text: (documentHash: string, linesHash?: string): string => `texts/${idUnder(documentHash, linesHash, VERSION)}.json`,
  givenLines: (documentHash: string, linesHash: string): string => `texts/${idUnder(documentHash, linesHash)}.json`,
  reply: (questionId: string): string => `replies/${questionId}.json`,
  result: (chartId: string): string => `results/${chartId}.json`,
  /** The start of a page's log, or of all the document's. Nothing can make these again, so they go only on request. */
  corrections: (documentHash: string, page?: number): string =>
    `corrections/${documentHash.slice(0, 32)}.${page === undefined ? "" : `${page}.`}`,
};
