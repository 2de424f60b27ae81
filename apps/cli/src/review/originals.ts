import { statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { sourcesInFile, UnchartError } from "@unchart/pipeline";
import { withScratch } from "@unchart/storage";

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Lends a document by the name that its results give it, which may lead on into a zip. */
export function withOriginal<T>(
  file: string,
  starts: readonly string[],
  use: (path: string) => Promise<T>,
): Promise<T> {
  return withScratch(async (scratch) => {
    for (let outer = file; outer !== dirname(outer); outer = dirname(outer)) {
      const path = starts.map((start) => resolve(start, outer)).find(isFile);
      for await (const source of path ? sourcesInFile(path, outer, { scratch }) : []) {
        if (source.kind !== "document") continue;
        if (source.file === file) return use(source.path);
        await source.release();
      }
    }
    throw new UnchartError("unreadable-file", `${file} is no longer where it was read from`);
  });
}
