import { type Glyph, gapX, gapY, type Line, letterHeightOf } from "@unchart/ocr";
import { type Box, centreOf, heightOf, mean, median, quantile, sum, unionOf, widthOf } from "@unchart/table";
import { withGroupNames } from "./grouped-labels.ts";
import { evenlySpaced, mergeSpans, middleOf, type Span, unevenness } from "./lattice.ts";
import { areKeyed } from "./legend-entries.ts";
import { baselineOf, isLegible, looksLikeText, type Page, rowsOfText, sharesRow, without } from "./page.ts";
import { asRomanNumerals } from "./roman-numerals.ts";
import { alignedGroups, type Cells, type LabelRow, labelRows, staggered, topOf } from "./rows.ts";
import { scaledRows } from "./scaled-runs.ts";
import { likeSiblings } from "./siblings.ts";
import { boxOfRun, linesOfRun, placeOf, type Run, readTickLabel, spanOf, type TickLabel } from "./sides.ts";
import { bandOf, likeliestCells, shareExplained, shareHanging } from "./turned-labels.ts";

export async function readRun(page: Page, cells: Cells, upright: boolean): Promise<Run | undefined> {
  const read: TickLabel[] = [];
  for (const cell of cells) read.push(await readTickLabel(page, cell, upright));
  const numerals = asRomanNumerals(read);
  if (numerals) return { upright, labels: numerals };
  const labels = likeSiblings(read);
  const legible = labels.filter(isLegible);
  if (legible.length < 0.6 * labels.length || legible.length === 0) return undefined;
  const isEven = unevenness(labels.map(({ pixel }) => pixel)) < 0.3 * page.letterHeight;
  // Markers read as single characters.
  if (!(isEven && labels.length > 2) && labels.every(({ text }) => /^[^\dB-GJ-NP-S]?$/.test(text))) return undefined;
  return { upright, labels: isEven ? labels : legible };
}

export function confidenceOf(run: Run | undefined): number {
  return run ? mean(run.labels.map(({ confidence }) => confidence)) : 0;
}

/** How well a row accounts for these glyphs: by holding them, and by reading as a scale or as sure words. */
function meritOf(page: Page, run: Run, glyphs: readonly Glyph[]): number {
  const isTerse = run.labels.every(({ text }) => text.length <= 1);
  return (
    (run.numbers ? 1 : confidenceOf(run) * (isTerse ? 0.88 : 1)) *
    shareExplained(glyphs, linesOfRun(run)) *
    shareHanging(
      page,
      run.labels.map(({ lines }) => lines),
    )
  );
}

/** An axis's title may sit as close under the middle label as a wrapped line would. It starts afresh, with a capital. */
export async function withoutTitle(page: Page, cells: Cells): Promise<Cells> {
  const middle = cells[(cells.length - 1) / 2];
  if (!middle || cells.some((cell) => cell !== middle && cell.length >= middle.length) || cells.length < 3)
    return cells;
  const last = middle.at(-1)!;
  const isUnder = ({ box, glyphs }: Line): boolean =>
    glyphs.length > 2 &&
    box.top >= last.box.bottom &&
    gapY(box, last.box) < 2 * page.letterHeight &&
    Math.abs(centreOf(box)[0] - centreOf(last.box)[0]) < page.letterHeight;
  const isTitle = last.angle === 0 && !page.lines.some(isUnder) && /^\p{Lu}\p{Ll}/u.test((await page.read(last)).text);
  return isTitle ? cells.map((cell) => (cell === middle ? cell.slice(0, -1) : cell)) : cells;
}

/** Reads a row as numbers or dates if it fits a scale, else as names. */
async function readRow(page: Page, { cells, wrapped }: LabelRow): Promise<Run | undefined> {
  if (areKeyed(page, cells)) return undefined;
  const whole = await withoutTitle(page, wrapped());
  const isWrapped = whole.filter((cell) => cell.length > 1).length > 0.3 * whole.length;
  const [scaled] = await scaledRows(page, [isWrapped ? whole : cells]);
  // A row of even steps that has names among its numbers is categories; other strays are a title or a unit.
  const isEven = unevenness(cells.map((cell) => placeOf(cell, false))) < 0.2 * page.letterHeight;
  return scaled && scaled.labels.length >= (isEven ? 0.87 : 0.5) * cells.length ? scaled : readRun(page, whole, false);
}

/** The first row of text under `floor` that spreads along the plot. */
export async function rowUnder(
  page: Page,
  lines: readonly Line[],
  floor: number,
  [left, right]: Span,
): Promise<Run | undefined> {
  const height = page.letterHeight;
  const isAmongText = (mark: Line): boolean =>
    lines.some(
      (line) =>
        sharesRow(line, mark) &&
        widthOf(line.box) > 0.6 * height &&
        gapX(line.box, mark.box) > 0 &&
        line.box.left > left,
    );
  // With no axis line to touch, a tick mark is a plain stroke, shorter than a letter.
  const isTickMark = (line: Line): boolean => {
    const [{ box }, [glyph, ...more]] = [line, line.glyphs as [Glyph, ...Glyph[]]];
    if (more.length > 0) return false;
    if (glyph.touchesRule) return box.top < floor + 1.5 * height;
    const isStroke = widthOf(box) <= glyph.thickness + 1 && heightOf(box) > 2 * glyph.thickness;
    return isStroke && heightOf(box) < 0.85 * height && !isAmongText(line);
  };
  const below = lines
    .filter(({ box }) => box.top > floor && box.right > left - height && box.left < right + height)
    .filter((line) => !isTickMark(line));
  const rows = labelRows(page, below);
  let run: Run | undefined;
  for (const [index, own] of rows.slice(0, 6).entries()) {
    const row = (rows[index + 1] && staggered(own, rows[index + 1]!, height)) ?? own;
    const [from, to] = spanOf(unionOf(row.cells.flat().map(({ box }) => box)), false);
    const isSettled =
      run && (run.numbers || confidenceOf(run) > 0.85 || topOf(row.cells) > boxOfRun(run).bottom + 3 * height);
    if (isSettled || row.cells.length < 2 || to - from < 0.3 * (right - left)) continue;
    const first = !run && row.cells.length >= 4 ? await readRun(page, row.cells, false) : undefined;
    const next = (first && (await withGroupNames(page, first, below))) ?? (await readRow(page, row));
    if (!run || (next?.numbers && next.labels.length > 2)) run = next;
  }
  const others = without(page.lines, lines).filter((line) => looksLikeText(page, line));
  const band = bandOf(page, floor, [left - 3 * height, right + height], others);
  const beside = run && band.filter(({ box }) => gapY(box, boxOfRun(run)) < 0);
  const isNear = run && (run.numbers || boxOfRun(run).top < floor + 4 * height);
  const merit = run && isNear ? meritOf(page, run, beside!) : 0;
  if (merit > 0.9) return run;
  // Labels that are short, crowd or touch leave no lines to go by, so the whole band is tried as turned text.
  const cells = band.length >= 4 ? await likeliestCells(page, band) : [];
  const isSpread = widthOf(unionOf(cells.flat().map(({ box }) => box))) >= 0.3 * (right - left);
  const turned =
    isSpread && cells.length >= (run ? 3 : 2) ? await readRow(page, { cells, wrapped: () => cells }) : undefined;
  const isWordy = turned && (turned.numbers || median(turned.labels.map(({ text }) => text.length)) >= 2);
  if (isWordy && meritOf(page, turned, band) > Math.max(merit, 0.7)) return turned;
  const lone = rows.find((row) => row.cells.length === 1);
  return run ?? (lone && readRun(page, lone.wrapped(), false));
}

/** Rows of text into labels: at even steps if they can be, else by which rows are closer than the rest. */
function unwrap(rows: readonly Line[], height: number): Cells {
  // Going by baselines, since descenders make the gaps between boxes uneven.
  const spans = rows.map((row): Span => [baselineOf(row) - height, baselineOf(row)]);
  const widest = Math.max(...spans.slice(1).map(([from], i) => from - spans[i]![1]));
  const close = mergeSpans(spans, Math.min(1.3 * height, 0.65 * widest));
  const isEven = close.length >= 2 && widest > 1.2 * height && unevenness(close.map(middleOf)) < 0.3 * height;
  const groups = isEven
    ? close
    : (evenlySpaced(spans, 1 + 0.3 * height, 1.3 * height) ?? (widest > 1.5 * height ? close : spans));
  return groups.map(([from, to]) => rows.filter((_, i) => spans[i]![0] >= from && spans[i]![1] <= to));
}

/** The column of text that ends at one edge, left of the plot. */
export async function categoryColumn(page: Page, lines: readonly Line[]): Promise<Run | undefined> {
  const level = lines.filter(({ angle }) => angle === 0);
  const slack = 1 + 0.4 * page.letterHeight;
  const groups = alignedGroups(level, [({ box }) => box.right, ({ box }) => box.left], slack);
  const boxOf = (group: readonly Line[]): Box => unionOf(group.map(({ box }) => box));
  const merit = (group: Line[]): number =>
    heightOf(boxOf(group)) * sum(group.map(({ box }) => Math.min(widthOf(box), 4 * page.letterHeight)));
  const [aligned] = groups.sort((a, b) => merit(b) - merit(a));
  if (!aligned) return undefined;
  const height = quantile(aligned.map(letterHeightOf), 0.7);
  const block = boxOf(aligned);
  const isLeftAligned = aligned.length > 2 && aligned.every(({ box }) => box.left - block.left <= 2 * slack);
  const sized = level.filter((line) => letterHeightOf(line) < 1.5 * Math.max(height, page.letterHeight) + 1);
  const core = sized.filter(({ box }) => gapX(box, block) < 0);
  const beside = sized.filter(
    (line) =>
      !core.includes(line) && core.some((one) => sharesRow(one, line) && gapX(one.box, line.box) < 1.5 * height),
  );
  const cells = unwrap(rowsOfText([...core, ...beside]), height);
  const edge = median(cells.map((cell) => boxOf(cell).right));
  const isFlush = (cell: Line[]): boolean =>
    boxOf(cell).right > edge - 1.5 * height || (isLeftAligned && Math.abs(boxOf(cell).left - block.left) < height);
  const isEven = unevenness(cells.map((cell) => placeOf(cell, true))) < 0.2 * height;
  return readRun(page, isEven ? cells : cells.filter(isFlush), true);
}
