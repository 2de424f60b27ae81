import { type Location, sourcesInFile, UnchartError } from "@unchart/pipeline";
import { withScratch } from "@unchart/storage";
import { isFile, locate } from "../folder/locate.ts";

/** Lends a document from where it was read or, failing that, from where its name leads from one of `starts`. */
export function withOriginal<T>(
  { file, location }: { file: string; location?: Location | undefined },
  starts: readonly string[],
  use: (path: string) => Promise<T>,
): Promise<T> {
  return withScratch(async (scratch) => {
    const found = location && isFile(location.path) ? location : locate(file, starts);
    for await (const source of found ? sourcesInFile(found.path, file, { scratch }) : []) {
      if (source.kind !== "document") continue;
      if (source.location?.entry === found?.entry) return use(source.path);
      await source.release();
    }
    throw new UnchartError("unreadable-file", `${file} is no longer where it was read from`);
  });
}
