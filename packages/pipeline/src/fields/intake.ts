import { readLayout, textOf } from "@unchart/guidance";
import { getJson, putJson, type Storage } from "@unchart/storage";
import type { Box, TextLine } from "@unchart/table";
import pMap from "p-map";
import { notInStorage, UnchartError } from "../failure.ts";
import { keys } from "../identity.ts";
import type { DocumentFile } from "../intake/protocol.ts";
import { type Intake, storeImage } from "../steps/intake.ts";
import { chartIdOf, type Plan, type StoredFigure, type Task } from "../task.ts";

// All of a document's text goes into one prompt, and providers take only a few pictures in one.
const MOST_PAGES = 30;
const MOST_PICTURES = 4;
const MOST_CHARACTERS = 200_000;

/** A document as it is kept for reading fields. */
export interface DocumentText {
  lines: TextLine[];
  /** Of its first pages. */
  pictures: StoredFigure[];
  firstPage: Box;
  notes: string[];
}

type Means = Pick<Intake, "pool" | "storage" | "signal" | "onPage">;

async function givenLinesOf(file: DocumentFile, hash: string, pages: number, storage: Storage): Promise<TextLine[]> {
  const lines = await getJson<TextLine[]>(storage, keys.givenLines(file.hash, hash));
  if (!lines) throw notInStorage("the file of OCR lines");
  const stray = lines.find(({ page }) => page > pages);
  if (stray) throw new UnchartError("bad-usage", `an OCR line is on page ${stray.page}, but the last page is ${pages}`);
  return lines;
}

async function readText(file: DocumentFile, givenHash: string | undefined, means: Means): Promise<DocumentText> {
  const { pool, storage, signal, onPage } = means;
  const { pages: count } = await pool.lend((child) => child.call("open", file), signal);
  if (count > MOST_PAGES)
    throw new UnchartError(
      "too-large",
      `fields are read from at most ${MOST_PAGES} pages, and this has ${count}; split it`,
    );
  const given = givenHash === undefined ? undefined : await givenLinesOf(file, givenHash, count, storage);
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const pages = await pMap(
    numbers,
    (page) => {
      const request = {
        file,
        page,
        pictured: page <= MOST_PICTURES,
        given: given?.filter((line) => line.page === page),
      };
      return pool.lend((child) => child.call("text", request), signal).finally(onPage);
    },
    { concurrency: pool.size },
  );
  const lines = pages.flatMap((page) => page.lines);
  if (lines.reduce((length, { text }) => length + text.length, 0) > MOST_CHARACTERS)
    throw new UnchartError(
      "too-large",
      `fields are read from at most ${MOST_CHARACTERS} characters; split the document`,
    );
  const pictures = await pMap(
    pages.flatMap(({ picture }) => picture ?? []),
    async ({ width, height, ...image }) => ({ ...(await storeImage(image, storage)), width, height }),
  );
  const scanned = numbers.filter((page) => pages[page - 1]!.byOcr);
  const notes = [
    ...(scanned.length > 0 ? [`The text${count > 1 ? ` of page ${scanned.join(", ")}` : ""} was read by OCR.`] : []),
    ...(lines.length === 0 ? ["No text was found."] : []),
  ];
  return { lines, pictures, firstPage: pages[0]!.box, notes };
}

/** Reads a document's text, once whatever is asked of it, and makes the task for a plan that has `fields`. */
export async function intakeFields(file: DocumentFile, name: string, plan: Plan, means: Means): Promise<Task> {
  const { keys: names, lines: givenHash } = plan.fields!;
  const key = keys.text(file.hash, givenHash);
  let text = await getJson<DocumentText>(means.storage, key);
  const areKept = await pMap(text?.pictures ?? [], ({ hash }) => means.storage.has(keys.file(hash)));
  if (!text || areKept.includes(false)) {
    text = await readText(file, givenHash, means);
    await putJson(means.storage, key, text);
  }
  const layout = plan.settings.measure ? readLayout(textOf(text.lines), names) : [];
  return {
    id: chartIdOf(file.hash, plan),
    figure: text.pictures[0]!,
    settings: plan.settings,
    origin: { file: name, hash: file.hash, page: 1, figure: 1, box: text.firstPage, whole: true },
    fields: {
      asked: names.map((key, index) => ({ key, layout: layout[index] ?? [] })),
      pictures: text.pictures,
      text: key,
      notes: text.notes,
    },
  };
}
