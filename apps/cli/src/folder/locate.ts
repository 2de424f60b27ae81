import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Location } from "@unchart/pipeline";

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Finds a document by the name that its results give it, which may lead on into a zip. */
export function locate(file: string, starts: readonly string[]): Location | undefined {
  for (let outer = file; outer !== dirname(outer); outer = dirname(outer)) {
    const path = starts.map((start) => resolve(start, outer)).find(isFile);
    if (path) return { path, entry: file.slice(outer.length + 1) || undefined };
  }
  return undefined;
}
