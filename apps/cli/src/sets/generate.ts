import { generateSet, type Recipe } from "@unchart/sets/generate";
import { counted, printable, showStatus } from "../terminal.ts";

export async function generate(folder: string, recipe: Recipe): Promise<void> {
  await generateSet(folder, recipe, (done) => showStatus(`${done} of ${recipe.count}`)).finally(() => showStatus(""));
  process.stderr.write(`${counted(recipe.count, "chart")} in ${printable(folder)}\n`);
}
