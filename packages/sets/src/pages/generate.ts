import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { PlotLook } from "@unchart/table";
import sharp from "sharp";
import { makeEmptyFolder } from "../empty-folder.ts";
import { scanned } from "../generate/scan.ts";
import { installedFonts } from "../generate/text.ts";
import { Random } from "../random.ts";
import { type Layout, planPage } from "./page.ts";
import { renderPdf, renderPixels } from "./render.ts";
import type { Truth } from "./truth.ts";

export type PageFormat = "pdf" | "png" | "scan";

export interface PageRecipe {
  seed: string;
  format: PageFormat;
  fonts: readonly string[];
  /** By default, all. */
  looks?: readonly PlotLook[];
}

export interface DrawnPage {
  name: string;
  extension: string;
  bytes: Buffer;
  truth: Truth;
}

/** Page n has the layout at n in this round. */
const ROUND: Layout[] = [
  "chart",
  "figure",
  "article",
  "chart",
  "report",
  "chart",
  "slide",
  "figure",
  "chart",
  "datasheet",
];

/** Page n depends on the recipe and n alone, so a larger set extends a smaller. */
export async function drawPage({ seed, format, fonts, looks }: PageRecipe, index: number): Promise<DrawnPage> {
  const random = new Random(seed, index);
  const layout = ROUND[index % ROUND.length]!;
  const name = `${layout}-${String(index + 1).padStart(5, "0")}`;
  const fontPixels = random.between(11, layout === "chart" ? 20 : 15) + (format === "scan" ? 4 : 0);
  const plan = planPage(random, layout, fonts, looks);
  if (format === "pdf") {
    const { pdf, truth } = renderPdf(plan);
    return { name, extension: "pdf", bytes: pdf, truth };
  }
  const { width, height, rgba, truth } = renderPixels(plan, fontPixels / plan.fontSize);
  const png = await sharp(rgba, { raw: { width, height, channels: 4 } })
    .removeAlpha()
    .png({ compressionLevel: 2 })
    .toBuffer();
  return { name, extension: "png", bytes: format === "scan" ? await scanned(png, "#fff", random) : png, truth };
}

/** Writes NAME.pdf or NAME.png, with NAME.truth.json. */
export async function writePage(folder: string, { name, extension, bytes, truth }: DrawnPage): Promise<void> {
  await writeFile(join(folder, `${name}.${extension}`), bytes);
  await writeFile(join(folder, `${name}.truth.json`), JSON.stringify(truth));
}

export async function generatePages(
  folder: string,
  { count, ...recipe }: Omit<PageRecipe, "fonts"> & { count: number; fonts?: string[] },
  onPage?: (done: number) => void,
): Promise<void> {
  const fonts = installedFonts(recipe.fonts);
  await makeEmptyFolder(folder);
  for (let index = 0; index < count; index++) {
    await writePage(folder, await drawPage({ ...recipe, fonts }, index));
    onPage?.(index + 1);
  }
}
