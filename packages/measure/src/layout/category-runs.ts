import { gapX, type Line, letterHeightOf } from "@unchart/ocr";
import { median, sum, unionOf, widthOf } from "@unchart/table";
import { evenlySpaced, mergeSpans, middleOf, type Span, unevenness } from "./lattice.ts";
import { isLegible, type Page, rowsOfText, sharesRow } from "./page.ts";
import { alignedGroups, type Cells, labelRows } from "./rows.ts";
import { placeOf, type Run, readTickLabel, spanOf, type TickLabel } from "./sides.ts";

async function readRun(page: Page, cells: Cells, upright: boolean): Promise<Run | undefined> {
  const labels: TickLabel[] = [];
  for (const cell of cells) labels.push(await readTickLabel(page, cell, upright));
  const legible = labels.filter(isLegible);
  if (legible.length < 0.6 * labels.length || legible.length === 0) return undefined;
  const isEven = unevenness(labels.map(({ pixel }) => pixel)) < 0.3 * page.letterHeight;
  return { upright, labels: isEven ? labels : legible };
}

/** The first row of text under the plot that spreads along it. */
export async function categoryRow(page: Page, lines: readonly Line[], [left, right]: Span): Promise<Run | undefined> {
  const rows = labelRows(page, lines);
  for (const { cells, wrapped } of rows.slice(0, 6)) {
    const [from, to] = spanOf(unionOf(cells.flat().map(({ box }) => box)), false);
    const isSpread = cells.length >= 2 && to - from >= 0.3 * (right - left);
    const run = isSpread ? await readRun(page, wrapped(), false) : undefined;
    if (run) return run;
  }
  const lone = rows.find(({ cells }) => cells.length === 1);
  return lone && readRun(page, lone.wrapped(), false);
}

/** Rows of text into labels: at even steps if they can be, else by which rows are closer than the rest. */
function unwrap(rows: readonly Line[], height: number): Cells {
  const spans = rows.map(({ box }) => spanOf(box, true));
  const gaps = spans.slice(1).map(([from], i) => from - spans[i]![1]);
  const widest = Math.max(...gaps);
  const close = mergeSpans(spans, Math.min(0.9 * height, 0.6 * widest));
  const isEven = close.length >= 2 && widest > 1.2 * height && unevenness(close.map(middleOf)) < 0.3 * height;
  const groups = isEven
    ? close
    : (evenlySpaced(spans, 1 + 0.3 * height, 1.1 * height) ?? (widest > height ? close : spans));
  return groups.map(([from, to]) => rows.filter(({ box }) => box.top >= from && box.bottom <= to));
}

/** The column of text that ends at one edge, left of the plot. */
export async function categoryColumn(page: Page, lines: readonly Line[]): Promise<Run | undefined> {
  const level = lines.filter(({ angle }) => angle === 0);
  const groups = alignedGroups(level, [({ box }) => box.right, ({ box }) => box.left], 1 + 0.4 * page.letterHeight);
  const widths = (group: Line[]): number => sum(group.map(({ box }) => Math.min(widthOf(box), 4 * page.letterHeight)));
  const [aligned] = groups.sort((a, b) => widths(b) - widths(a));
  if (!aligned) return undefined;
  const height = median(aligned.map(letterHeightOf));
  const block = unionOf(aligned.map(({ box }) => box));
  const isOfSize = (line: Line): boolean => letterHeightOf(line) < 1.5 * height;
  const core = level.filter(
    (line) => isOfSize(line) && line.box.right <= block.right + 0.6 * height && line.box.right > block.left,
  );
  const beside = level.filter(
    (line) =>
      !core.includes(line) &&
      core.some(
        (one) => sharesRow(one, line) && gapX(one.box, line.box) < 1.5 * height && line.box.left < one.box.left,
      ),
  );
  const cells = unwrap(rowsOfText([...core, ...beside]), height);
  const isFlush = (cell: Line[]): boolean =>
    cell.some(({ box }) => box.right > block.right - 1.5 * height || Math.abs(box.left - block.left) < height);
  const isEven = unevenness(cells.map((cell) => placeOf(cell, true))) < 0.2 * height;
  return readRun(page, isEven ? cells : cells.filter(isFlush), true);
}
