import type { Line } from "@unchart/ocr";
import { type Box, sum } from "@unchart/table";
import { confidenceOf, readRun, withoutTitle } from "./category-runs.ts";
import { withGroupNames } from "./grouped-labels.ts";
import { unevenness } from "./lattice.ts";
import { looksLikeText, type Page } from "./page.ts";
import { linesOfRun, type Run, type Runs } from "./sides.ts";
import { slottedCells } from "./slots.ts";

const SURE_READING = 0.8;

function inkOf(lines: readonly Line[]): number {
  return sum(lines.flatMap(({ glyphs }) => glyphs.map(({ xs }) => xs.length)));
}

/** Whether labels cut at the plot's slots tell more than those that were found by their own spacing. */
function isBetter(slotted: Run, found: Run | undefined): boolean {
  const [sureness, before] = [confidenceOf(slotted), confidenceOf(found)];
  if (!found) return sureness > 0.6;
  const isTurned = linesOfRun(found).some(({ angle }) => angle !== 0);
  const gain = inkOf(linesOfRun(slotted)) / inkOf(linesOfRun(found));
  if (isTurned) return sureness > Math.max(SURE_READING, before) && slotted.labels.length > 2;
  if (sureness < Math.min(SURE_READING, before) - 0.05) return false;
  const more = slotted.labels.length - found.labels.length;
  return more === 0
    ? gain > 1.02
    : gain > 0.95 &&
        (more > 0 || (slotted.labels.length > 2 && unevenness(found.labels.map(({ pixel }) => pixel)) > 2));
}

/** The runs with a second opinion on the category axis, taken now that the plot is known. */
export async function withSlottedLabels(page: Page, runs: Runs, plot: Box): Promise<Runs> {
  const upright = !(runs.left ?? runs.right)?.numbers;
  const side = upright ? "left" : "bottom";
  const found = runs[side];
  if (found?.numbers || !Object.values(runs).some(({ numbers }) => numbers)) return runs;
  const isTitle = (line: Line): boolean => upright && line.angle === 90 && line.glyphs.length > 2;
  const others = Object.values(runs).flatMap((run) => (run === found ? [] : linesOfRun(run)));
  const taken = new Set([...others, ...page.lines.filter(isTitle)].flatMap(({ glyphs }) => glyphs));
  const cells = slottedCells(
    page,
    page.glyphs.filter((glyph) => !taken.has(glyph)),
    plot,
    upright,
  );
  const slotted = cells && (await readRun(page, upright ? cells : await withoutTitle(page, cells), upright));
  if (!slotted) return runs;
  const lines = page.lines.filter((line) => looksLikeText(page, line));
  const grouped = upright ? undefined : await withGroupNames(page, slotted, lines);
  const isKept = Boolean(grouped) === Boolean(found?.groupLines) ? isBetter(slotted, found) : Boolean(grouped);
  return isKept ? { ...runs, [side]: grouped ?? slotted } : runs;
}
