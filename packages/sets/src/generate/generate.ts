import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { UnchartError } from "@unchart/pipeline";
import { toCsv } from "@unchart/table";
import { stringify } from "csv-stringify/sync";
import { readCsv } from "../csv-file.ts";
import { makeEmptyFolder } from "../empty-folder.ts";
import { Random } from "../random.ts";
import { type Content, type Indicator, KINDS, type Kind, tableOf } from "./chart.ts";
import { chooseContent } from "./content.ts";
import { LIBRARIES } from "./libraries/index.ts";
import { scanned } from "./scan.ts";
import { chooseStyle } from "./style.ts";
import { syntheticIndicator } from "./synthetic.ts";
import { installedFonts } from "./text.ts";
import { worldBankIndicators } from "./world-bank.ts";

export interface Recipe {
  count: number;
  seed: string;
  /** Whether to damage the pictures as a scanner does. */
  scan?: boolean;
  /** The path of a World Bank CSV to draw from; made-up series if left out. */
  worldBank?: string;
  fonts?: string[];
}

const MOST_TRIES = 2000;

function findContent(kind: Kind, indicators: readonly Indicator[] | undefined, random: Random): Content {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const content = chooseContent(kind, indicators ? random.pick(indicators) : syntheticIndicator(random), random);
    if (content) return content;
  }
  throw new UnchartError(
    "bad-usage",
    `the data makes no legible ${kind} chart: that takes countries of like size with 8 years in a row, and for areas and stacks no value under 0`,
  );
}

/** Writes `png/`, `tables/` and `manifest.tsv`. Chart n depends on the seed and n alone, so a larger set extends a smaller. */
export async function generateSet(folder: string, recipe: Recipe, onChart?: (done: number) => void): Promise<void> {
  const fonts = installedFonts(recipe.fonts);
  const indicators = recipe.worldBank === undefined ? undefined : await readCsv(recipe.worldBank, worldBankIndicators);
  // Data that cannot make every kind is refused before anything is written.
  for (const kind of KINDS.slice(0, recipe.count)) findContent(kind, indicators, new Random(kind));
  await makeEmptyFolder(folder);
  for (const part of ["png", "tables"]) await mkdir(join(folder, part));
  const manifest = [["name", "kind", "library", "indicator"]];
  for (let index = 0; index < recipe.count; index++) {
    const random = new Random(recipe.seed, index);
    const kind = KINDS[index % KINDS.length]!;
    const [library, draw] = LIBRARIES[Math.floor(index / KINDS.length) % LIBRARIES.length]!;
    const content = findContent(kind, indicators, random);
    const style = chooseStyle(content, fonts, random);
    const png = await draw(content, style);
    const name = `${kind}-${library}-${String(index + 1).padStart(4, "0")}`;
    await writeFile(join(folder, "png", `${name}.png`), recipe.scan ? await scanned(png, style.paper, random) : png);
    await writeFile(join(folder, "tables", `${name}.csv`), toCsv(tableOf(content)));
    manifest.push([name, kind, library, content.yName]);
    onChart?.(index + 1);
  }
  await writeFile(join(folder, "manifest.tsv"), stringify(manifest, { delimiter: "\t" }));
}
