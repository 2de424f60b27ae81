import { type Glyph, gapY, type Line, letterHeightOf, lineOf, linesAt } from "@unchart/ocr";
import { type Box, centreOf, heightOf, median, parseNumber, quantile, unionOf, widthOf } from "@unchart/table";
import { unevenness } from "./lattice.ts";
import { areKeyed } from "./legend-entries.ts";
import { isLegible, looksLikeText, type Page } from "./page.ts";
import { alignedGroups, type Cells } from "./rows.ts";
import { heightOfRun, isSlanted, placeOf, type Run, reachOf, readTickLabel, type TickLabel } from "./sides.ts";
import { asNumberText, expectedValue, type Numbers, numbersOf, type Valued } from "./tick-values.ts";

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
  const kept = trimStrays(run, numbers, slack);

  const isAgreed =
    inliers.length >= 3 ? inliers.length >= 0.5 * kept.length && isStepped(numbers) : isPair(page, run, numbers);
  return isAgreed ? { upright, labels: kept, numbers, inLine: labels } : undefined;
}

function isUsualPlace({ raster }: Page, box: Box, upright: boolean): boolean {
  return upright ? box.left < 0.35 * raster.width : box.top > 0.65 * raster.height;
}

/** Any two numbers fit a scale, so a pair counts only if it is round, stands alone, and is where an axis usually is. */
function isPair(page: Page, { labels, upright }: Run, { inliers, dateUnit }: Numbers): boolean {
  const [a, b] = inliers as [Valued, Valued];
  const step = Math.abs(a.value - b.value);
  const isRound =
    /^(?:1|2|2\.5|4|5)0?e/.test(step.toExponential()) && Math.abs(a.value / step - Math.round(a.value / step)) < 1e-6;
  const isSure = inliers.every(({ label, value }) => label.confidence > 0.85 || value === 0);
  const isAlone = labels.every((label) => label === a.label || label === b.label || !isLegible(label));
  return (isRound || dateUnit !== undefined) && isSure && isAlone && isUsualPlace(page, a.label.box, upright);
}

/** An axis counts in equal steps. Values that fit a scale by chance, or because they label marks, do not. */
function isStepped({ inliers, scale, dateUnit }: Numbers): boolean {
  if (scale.log || dateUnit) return true;
  const steps = inliers.slice(1).map(({ value }, i) => Math.abs(value - inliers[i]!.value));
  const step = quantile(steps, 0);
  const isRegular = steps.filter((one) => Math.abs(one / median(steps) - 1) < 0.02).length >= 0.6 * steps.length;
  return isRegular || steps.every((one) => one / step < 5.5 && Math.abs(one / step - Math.round(one / step)) < 0.02);
}

/** Drops text that merely lines up with the labels: what lies beyond the last good one, and off their steps. */
function trimStrays({ labels, upright }: Run, numbers: Numbers, slack: number): TickLabel[] {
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
    const isWord = upright && label.confidence > 0.9 && /\p{L}{4}/u.test(label.text);
    const isOnStep = !isWord && expectedValue(numbers, label.pixel, slack) !== undefined;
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

/** Markers of one kind that happen to line up, and the dashes of a grid line, are all the same shape; labels are not. */
function isVaried(cells: Cells): boolean {
  const isDash = ([line]: Line[]): boolean => widthOf(line!.extent) < Math.max(3, 0.3 * heightOf(line!.extent));
  if (cells.filter(isDash).length > 0.5 * cells.length) return false;
  if (cells.some(([line]) => line!.glyphs.length > 1 || widthOf(line!.extent) > 1.4 * heightOf(line!.extent)))
    return true;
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
    if (cells.length < 3 && (runs.length > 0 || !isUsualPlace(page, cells[0]![0]!.box, upright))) continue;
    // Once there is an axis, another must look like one before it is worth reading.
    const places = cells.map((cell) => placeOf(cell, upright)).sort((a, b) => a - b);
    const isRagged =
      unevenness(places) > page.letterHeight &&
      cells.filter(([line]) => line!.glyphs.length > 1).length < 0.7 * cells.length;
    if (isRagged && runs.some(({ numbers }) => numbers!.inliers.length >= 4)) continue;
    const run = await scaledRun(page, cells, upright);
    if (run && reachOf(run)[1] - reachOf(run)[0] >= shortest && !areKeyed(page, cells)) runs.push(run);
  }
  return runs.sort((a, b) => strengthOf(b) - strengthOf(a));
}

function strengthOf(run: Run): number {
  const [from, to] = reachOf(run);
  return Math.min(run.numbers!.inliers.length - 1.5, 4) * (to - from);
}

/** A column's glyphs taken as upright text. Short numbers are as tall as they are wide, so only reading tells. */
function asUpright(page: Page, column: readonly Line[]): Cells {
  const band = unionOf(column.map(({ box }) => box));
  const [left, right] = [median(column.map(({ box }) => box.left)) - 2, median(column.map(({ box }) => box.right)) + 2];
  if (right - left > 2 * page.letterHeight + 4) return [];
  const glyphs = page.glyphs.filter(
    ({ box }) => box.left >= left && box.right <= right && gapY(box, band) < page.letterHeight,
  );
  return linesAt(glyphs, 90, page.letterHeight)
    .filter((line) => looksLikeText(page, line))
    .map((line) => [line]);
}

/** With no axis line to hang from, a tick mark reads as a dash after its label. */
function withoutTickMark(line: Line): Line {
  const [last, ...rest] = line.glyphs.toSorted((a, b) => b.box.right - a.box.right) as [Glyph, ...Glyph[]];
  const height = heightOf(line.box);
  const isDash =
    heightOf(last.box) < 0.3 * height && Math.abs(centreOf(last.box)[1] - centreOf(line.box)[1]) < 0.25 * height;
  const isApart = rest.length > 0 && rest.every(({ box }) => box.right < last.box.left);
  return line.angle === 0 && isDash && isApart ? lineOf(rest, 0) : line;
}

/** Columns of numbers that fit a scale, the most convincing first. */
export async function scaledColumns(page: Page, lines: readonly Line[]): Promise<Run[]> {
  const short = lines
    .filter((line) => !isSlanted(line) && widthOf(line.extent) <= 12 * heightOf(line.extent))
    .map(withoutTickMark);
  const edges = [({ box }: Line) => box.right, ({ box }: Line) => box.left, ({ box }: Line) => centreOf(box)[0]];
  const columns = alignedGroups(short, edges, 1 + 0.3 * page.letterHeight);
  const levels = columns.map((column) => column.filter(({ angle }) => angle === 0).map((line) => [line]));
  const runs = await scaledRuns(page, levels, true);
  const isSettled = (column: Line[]): boolean =>
    runs.some(
      ({ numbers }) =>
        numbers!.inliers.filter(({ label }) => column.includes(label.lines[0]!)).length >=
        Math.max(3, 0.8 * column.length),
    );
  const isOuter = ([line]: Line[]): boolean => Math.abs(centreOf(line!.box)[0] / page.raster.width - 0.5) > 0.25;
  const isWorthTurning = (column: Line[]): boolean =>
    isOuter(column) &&
    !isSettled(column) &&
    column.filter((line) => line.angle === 0 && widthOf(line.box) > 1.8 * heightOf(line.box)).length <=
      column.length / 4 &&
    (!columns.some(isSettled) || column.filter(({ angle }) => angle === 90).length >= 2);
  const uprights = await scaledRuns(
    page,
    columns.filter(isWorthTurning).map((column) => asUpright(page, column)),
    true,
  );
  return [...runs, ...uprights].sort((a, b) => strengthOf(b) - strengthOf(a));
}

/** Rows of numbers or dates that fit a scale, the most convincing first. */
export function scaledRows(page: Page, rows: Cells[]): Promise<Run[]> {
  return scaledRuns(page, rows, false);
}
