import { generateSet, type Recipe } from "@unchart/sets/generate";
import { generatePages } from "@unchart/sets/pages";
import { counted, printable, showStatus } from "../terminal.ts";

export async function generate(
  folder: string,
  { pages, pdf, ...recipe }: Recipe & { pages?: boolean; pdf?: boolean },
): Promise<void> {
  const onDrawn = (done: number): void => showStatus(`${done} of ${recipe.count}`);
  const format = pdf ? "pdf" : recipe.scan ? "scan" : "png";
  const drawing = pages ? generatePages(folder, { ...recipe, format }, onDrawn) : generateSet(folder, recipe, onDrawn);
  await drawing.finally(() => showStatus(""));
  process.stderr.write(`${counted(recipe.count, pages ? "page" : "chart")} in ${printable(folder)}\n`);
}
