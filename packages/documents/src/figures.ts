import { transformBox } from "@unchart/table";
import { cropOf } from "./crop.ts";
import type { Figure } from "./document.ts";
import { labelOf } from "./find/labels.ts";
import { layoutsOf } from "./find/layout.ts";
import type { Page } from "./page.ts";
import { isScan, moveWord, viewOf } from "./view.ts";

/** The charts on a page, a figure for each panel. */
export async function figuresOf(page: Page): Promise<Figure[]> {
  const view = await viewOf(page);
  const hidden = page.hiddenWords.map((word) => labelOf(moveWord(word, view.toSheet)));
  const pictures = isScan(page) ? [] : page.insets.map(({ box }) => transformBox(view.toSheet, box));
  const figures: Figure[] = [];
  for (const layout of layoutsOf(view.sheet, view.plots, hidden, pictures))
    figures.push(await cropOf(layout, page, view));
  return figures;
}
