import { type Line, letterHeightOf, lineOf } from "@unchart/ocr";
import { centreOf, heightOf, median, parseNumber, widthOf } from "@unchart/table";
import { unevenness } from "./lattice.ts";
import type { Page } from "./page.ts";
import { alignedGroups, type Cells } from "./rows.ts";
import { heightOfRun, isSlanted, placeOf, type Run, reachOf, readTickLabel, type TickLabel } from "./sides.ts";
import { asNumberText, expectedValue, type Numbers, numbersOf } from "./tick-values.ts";

/** How far a label may stand from where its scale puts it. */
export function slackOf(letterHeight: number): number {
  return 1.3 + 0.15 * letterHeight;
}

/** Reads the cells as an axis of numbers or dates, and gives up early when they are none. */
async function scaledRun(page: Page, cells: Cells, upright: boolean): Promise<Run | undefined> {
  const labels: TickLabel[] = [];
  let lead = 0;
  const widestFirst = [...cells].sort((a, b) => b[0]!.glyphs.length - a[0]!.glyphs.length);
  for (const cell of widestFirst) {
    const label = await readTickLabel(page, cell, upright);
    labels.push(label);
    lead += /\d/.test(label.text) || (await asNumberText(page, label)) ? 1 : -1;
    if (lead <= -Math.min(3, cells.length / 2)) return undefined;
  }
  labels.sort((a, b) => a.pixel - b.pixel);
  const run = { upright, labels };
  const slack = slackOf(heightOfRun(run));
  const numbers = await numbersOf(page, labels, slack);
  if (!numbers) return undefined;
  const { inliers } = numbers;
  const kept = trimStrays(labels, numbers, slack);
  const isAgreed =
    inliers.length >= 3
      ? inliers.length >= 0.5 * kept.length
      : labels.length === 2 && labels.every(({ confidence }) => confidence > 0.8);
  return isAgreed ? { upright, labels: kept, numbers } : undefined;
}

/** Drops text that merely lines up with the labels: what lies beyond the last good one, and off their steps. */
function trimStrays(labels: readonly TickLabel[], numbers: Numbers, slack: number): TickLabel[] {
  const good = numbers.inliers.map(({ pixel }) => pixel);
  const pitch = median(good.slice(1).map((pixel, i) => pixel - good[i]!));
  const height = median(numbers.inliers.map(({ label }) => letterHeightOf(label.lines[0]!)));
  const widest = Math.max(...numbers.inliers.map(({ label }) => widthOf(label.lines[0]!.extent)));
  return labels.filter((label) => {
    if (numbers.inliers.some((inlier) => inlier.label === label)) return true;
    const [line] = label.lines as [Line];
    if (Math.abs(letterHeightOf(line) - height) > 0.35 * height + 1 || widthOf(line.extent) > 1.5 * widest + 2 * height)
      return false;
    const beyond = Math.max(good[0]! - label.pixel, label.pixel - good.at(-1)!);
    const isOnStep = expectedValue(numbers, label.pixel, slack) !== undefined;
    return (
      (isOnStep && beyond < 2.2 * pitch) ||
      (label.confidence > 0.85 && parseNumber(label.text) !== undefined && beyond < 6 * pitch)
    );
  });
}

function lengthOf(cells: Cells, upright: boolean): number {
  const places = cells.map((cell) => placeOf(cell, upright));
  return Math.max(...places) - Math.min(...places);
}

/** Markers of one kind that happen to line up are all the same shape; labels are not. */
function isVaried(cells: Cells): boolean {
  if (cells.some(([line]) => line!.glyphs.length > 1)) return true;
  const inks = cells.map(([line]) => line!.glyphs[0]!.xs.length);
  return Math.max(...inks) > 1.15 * Math.min(...inks);
}

const MOST_TRIES = 10;

async function scaledRuns(page: Page, candidates: Cells[], upright: boolean): Promise<Run[]> {
  const shortest = 0.15 * (upright ? page.raster.height : page.raster.width);
  const merit = (cells: Cells): number => {
    const places = cells.map((cell) => placeOf(cell, upright)).sort((a, b) => a - b);
    return (Math.min(cells.length, 6) * lengthOf(cells, upright)) / (1 + unevenness(places) / page.letterHeight);
  };
  const worthTrying = candidates.filter(
    (cells) => cells.length >= 2 && lengthOf(cells, upright) >= shortest && isVaried(cells),
  );
  const runs: Run[] = [];
  for (const cells of worthTrying.sort((a, b) => merit(b) - merit(a)).slice(0, MOST_TRIES)) {
    if (runs.length > 0 && cells.length < 3) continue;
    const run = await scaledRun(page, cells, upright);
    if (run && reachOf(run)[1] - reachOf(run)[0] >= shortest) runs.push(run);
  }
  return runs.sort((a, b) => strengthOf(b) - strengthOf(a));
}

function strengthOf(run: Run): number {
  const [from, to] = reachOf(run);
  return Math.min(run.numbers!.inliers.length - 1.5, 4) * (to - from);
}

/** Columns of numbers that fit a scale, the most convincing first. */
export function scaledColumns(page: Page, lines: readonly Line[]): Promise<Run[]> {
  const short = lines.filter((line) => !isSlanted(line) && widthOf(line.extent) <= 12 * heightOf(line.extent));
  const edges = [({ box }: Line) => box.right, ({ box }: Line) => box.left, ({ box }: Line) => centreOf(box)[0]];
  const columns = alignedGroups(short, edges, 1 + 0.3 * page.letterHeight).map((column) => {
    const upright = column.filter(({ angle }) => angle === 90);
    const isTurned = upright.length >= Math.max(2, 0.4 * column.length);
    return isTurned ? column.map((line) => lineOf(line.glyphs, 90)) : column.filter(({ angle }) => angle === 0);
  });
  return scaledRuns(
    page,
    columns.map((column) => column.map((line) => [line])),
    true,
  );
}

/** Rows of numbers or dates that fit a scale, the most convincing first. */
export function scaledRows(page: Page, rows: Cells[]): Promise<Run[]> {
  return scaledRuns(page, rows, false);
}
