import { getJson, putJson, type Storage } from "@unchart/storage";
import type { Origin } from "@unchart/table";
import pMap from "p-map";
import { type Failure, failureOf, raise, UnchartError } from "../failure.ts";
import { hashOf, keys } from "../identity.ts";
import type { Child } from "../intake/child.ts";
import type { Pool } from "../intake/pool.ts";
import type { DocumentFile, Image } from "../intake/protocol.ts";
import type { PageFilter } from "../pages.ts";
import type { StoredFigure, StoredImage } from "../task.ts";

export interface FoundFigure {
  place: Omit<Origin, "file">;
  figure: StoredFigure;
}

/** What a document holds. Each figure is in storage, with its measurement if one was asked for. */
export interface Contents {
  format: string;
  pages: number;
  figures: FoundFigure[];
  /** The pages that could not be read. */
  failures: Failure[];
  /** The pages that no run has asked for yet. */
  skipped?: number[];
}

export interface Intake {
  pool: Pool;
  storage: Storage;
  measure: boolean;
  /** All of them, unless this chooses. */
  pages?: PageFilter | undefined;
  signal?: AbortSignal | undefined;
  onPage?: () => void;
}

export async function storeImage({ bytes, mediaType }: Image, storage: Storage): Promise<StoredImage> {
  const hash = hashOf(bytes);
  if (!(await storage.has(keys.file(hash)))) await storage.put(keys.file(hash), bytes);
  return { hash, mediaType };
}

async function readPage(
  child: Child,
  file: DocumentFile,
  page: number,
  { storage, measure }: Intake,
): Promise<FoundFigure[]> {
  const found: FoundFigure[] = [];
  for (const [index, decoded] of (await child.call("figures", { file, page })).entries()) {
    const { image, forModel, width, height, ...place } = decoded;
    const figure: StoredFigure = { ...(await storeImage(image, storage)), width, height };
    if (forModel) figure.forModel = await storeImage(forModel, storage);
    const key = keys.measurement(figure.hash);
    if (measure && !(await storage.has(key))) await putJson(storage, key, await child.call("measure", { index }));
    found.push({ place: { hash: file.hash, page, figure: index + 1, ...place }, figure });
  }
  return found;
}

function onPages(contents: Contents, isChosen: PageFilter): Contents {
  const figures = contents.figures.filter(({ place }) => isChosen(place.page));
  return { ...contents, figures, failures: contents.failures.filter(({ page }) => isChosen(page!)) };
}

/** Finds and measures a document's figures. Run again, it reads only the pages that failed or were not chosen. */
export async function intakeDocument(file: DocumentFile, intake: Intake): Promise<Contents> {
  const { pool, storage, signal, pages: isChosen = () => true } = intake;
  const key = keys.contents(file.hash, intake.measure);
  const known = await getJson<Contents>(storage, key);
  const pending = known && [...known.failures.map(({ page }) => page!), ...(known.skipped ?? [])];
  if (known && !pending?.some(isChosen)) return onPages(known, isChosen);
  const { format, pages } = known ?? (await pool.lend((child) => child.call("open", file), signal));
  const unread = pending ?? Array.from({ length: pages }, (_, index) => index + 1);
  const skipped = unread.filter((page) => !isChosen(page));
  const contents: Contents = { format, pages, figures: known?.figures ?? [], failures: [] };
  if (skipped.length > 0) contents.skipped = skipped;
  const read = async (page: number): Promise<void> => {
    try {
      contents.figures.push(...(await pool.lend((child) => readPage(child, file, page, intake), signal)));
    } catch (error) {
      // Only the page's own faults are recorded; one of storage fails the whole document.
      if (!(error instanceof UnchartError) || signal?.aborted) throw error;
      contents.failures.push({ ...failureOf(error), page });
    }
    intake.onPage?.();
  };
  await pMap(unread.filter(isChosen), read, { concurrency: pool.size });
  contents.figures.sort(({ place: a }, { place: b }) => a.page - b.page || a.figure - b.figure);
  contents.failures.sort((a, b) => a.page! - b.page!);
  await putJson(storage, key, contents);
  return onPages(contents, isChosen);
}

/** A file's own faults are final. Ours are worth another try. */
export function isFinal(error: unknown): boolean {
  return failureOf(error).code !== "internal";
}

/** The figure of a document that is meant to be one chart; `undefined` if it has none. */
export function loneFigure({ figures, failures: [failure], pages }: Contents, advice: string): FoundFigure | undefined {
  if (failure) raise(pages === 1 ? { ...failure, page: undefined } : failure);
  if (figures.length > 1)
    raise({ code: "several-charts", message: `the file holds ${figures.length} charts; ${advice}` });
  return figures[0];
}
