import { generateSet, type Recipe } from "@unchart/sets/generate";
import { counted, printable } from "../terminal.ts";
import { showStatus } from "./status-line.ts";

export async function generate(folder: string, recipe: Recipe): Promise<void> {
  await generateSet(folder, recipe, (done) => showStatus(`${done} of ${recipe.count}`)).finally(() => showStatus(""));
  process.stderr.write(`${counted(recipe.count, "chart")} in ${printable(folder)}\n`);
}
