import { type DocumentFile, failureOf, hashFile, type PagePicture, UnchartError } from "@unchart/pipeline";
import { LRUCache } from "lru-cache";
import { Problem } from "../problem.ts";
import type { Desk, Source } from "./backend.ts";
import { viewChart } from "./charts.ts";

// A page's size and its picture are asked for one after the other.
const pages = new LRUCache<string, Promise<PagePicture>>({ max: 6, ttl: 60_000 });

/** A fault of the document, or of what was asked of it, is the caller's to know. */
export function explained(error: unknown): never {
  const { code, message } = failureOf(error);
  throw error instanceof UnchartError && code !== "internal" ? new Problem(422, code, message) : error;
}

export async function openSource({ shelf }: Desk, document: string): Promise<Source> {
  const source = await shelf.document(document);
  if (!source) throw new Problem(404, "not-found", "there is no document with this key, or it could not be opened");
  return source;
}

export function withDocument<T>(desk: Desk, source: Source, use: (file: DocumentFile) => Promise<T>): Promise<T> {
  const { file, hash } = source;
  const { password } = desk.backend.configuration.resources;
  async function useIfSame(path: string): Promise<T> {
    if ((await hashFile(path)) !== hash) throw new Problem(410, "changed", `${file} has changed since it was read`);
    return use({ path, hash, password });
  }
  return source.withFile(useIfSame).catch(explained);
}

export async function pictureOfPage(desk: Desk, source: Source, page: number): Promise<PagePicture> {
  const key = `${source.hash} ${page}`;
  const drawing =
    pages.get(key) ??
    withDocument(desk, source, (file) => desk.backend.pool.lend((child) => child.call("page", { file, page })));
  pages.set(key, drawing);
  drawing.catch(() => pages.delete(key));
  return drawing;
}

/** The picture that a chart's marks refer to. Corrections outlast it, and then it is cut from its page again. */
export async function pictureOfChart(desk: Desk, key: string): Promise<{ bytes: Uint8Array; mediaType: string }> {
  const { sheet, document } = await viewChart(desk, key);
  const { figure, origin } = sheet?.reading ?? {};
  const bytes = figure && (await desk.shelf.picture(key, figure.hash));
  if (bytes) return { bytes, mediaType: figure.mediaType };
  if (!origin) throw new Problem(404, "not-found", "the chart has no figure");
  const { page, box } = origin;
  const { image } = await withDocument(desk, await openSource(desk, document), (file) =>
    desk.backend.pool.lend((child) => child.call("cut", { file, page, box })),
  );
  return image;
}
