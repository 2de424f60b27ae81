// label PICTURES OUT [--only REGEX]: makes self-labelled pictures for training the layout network.
// Each picture that is read soundly gives NAME.png and NAME.truth.json. Only the pictures are opened, never a set's labels.
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join, parse, resolve } from "node:path";
import { parseArgs } from "node:util";
import { encodePng } from "@unchart/documents";
import { failureOf } from "@unchart/pipeline";
import { groupBy } from "@unchart/table";
import { figuresOnFirstPage } from "../rig/figures.ts";
import { selfLabel } from "./self-label.ts";

/** Says what came of the picture. */
async function labelFile(path: string, out: string): Promise<string> {
  const labelled = await selfLabel(await figuresOnFirstPage(path));
  if ("fault" in labelled) return labelled.fault;
  const stem = join(out, parse(path).name);
  await writeFile(`${stem}.png`, (await encodePng(labelled.raster)).bytes);
  await writeFile(`${stem}.truth.json`, JSON.stringify(labelled.labels));
  return "labelled";
}

const { positionals, values } = parseArgs({
  options: { only: { type: "string", default: "" } },
  allowPositionals: true,
});
const [pictures, out] = positionals;
if (!pictures || !out) throw new Error("usage: PICTURES OUT [--only REGEX]");
if (resolve(pictures) === resolve(out)) throw new Error("The labels would overwrite the set's own files");
await mkdir(out, { recursive: true });
const files = (await readdir(pictures)).filter(
  (file) => /\.(png|jpe?g)$/i.test(file) && new RegExp(values.only).test(file),
);
const outcomes: string[] = [];
for (const file of files.sort()) {
  outcomes.push(await labelFile(join(pictures, file), out).catch((error) => `failed: ${failureOf(error).message}`));
  console.log(`${file}\t${outcomes.at(-1)}`);
}
for (const same of groupBy(outcomes, (outcome) => outcome).sort((a, b) => b.length - a.length))
  console.log(`${same.length} of ${files.length}\t${same[0]}`);
