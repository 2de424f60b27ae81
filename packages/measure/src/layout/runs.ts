import { type Glyph, gapY, type Line, linesAt } from "@unchart/ocr";
import { centreOf, heightOf, holds, median, pixelOf, sum } from "@unchart/table";
import type { Side } from "../scene.ts";
import { categoryColumn, readRun, rowUnder } from "./category-runs.ts";
import { mergeSpans, overlapOf, type Span } from "./lattice.ts";
import { areKeyed } from "./legend-entries.ts";
import { looksLikeText, type Page, without } from "./page.ts";
import { labelRows } from "./rows.ts";
import type { Rule, Rules } from "./rules.ts";
import { scaledColumns, scaledRows } from "./scaled-runs.ts";
import { boxOfRun, heightOfRun, linesOfRun, type Run, type Runs, reachOf, spanOf } from "./sides.ts";

/** The value axes at the sides: the best column, and one across the plot from it that covers much the same height. */
function sideRuns(page: Page, rules: Rules, [best, ...others]: Run[]): Runs {
  if (!best) return {};
  const x = centreOf(boxOfRun(best))[0];
  const [from, to] = reachOf(best);
  const second = others.find(
    (run) =>
      run.numbers!.inliers.length >= 3 &&
      Math.abs(centreOf(boxOfRun(run))[0] - x) > 0.35 * page.raster.width &&
      overlapOf(reachOf(run), [from, to]) > 0.55 * (to - from),
  );
  if (second) return centreOf(boxOfRun(second))[0] > x ? { left: best, right: second } : { left: second, right: best };
  const level = rules.level.filter(({ at }) => at > from - page.letterHeight && at < to + page.letterHeight);
  const middle = level.length > 0 ? median(level.map((rule) => (rule.from + rule.to) / 2)) : page.raster.width / 2;
  return x > middle && x > 0.6 * page.raster.width ? { right: best } : { left: best };
}

/** The upright axis line beside a column of labels. */
export function spineOf(rules: Rules, run: Run, side: Side): Rule | undefined {
  const height = heightOfRun(run);
  const outward = side === "left" || side === "top" ? -1 : 1;
  const faces = run.labels.map(({ box }) => spanOf(box, !run.upright)[outward < 0 ? 1 : 0]);
  const distanceOf = ({ at }: Rule): number => outward * (median(faces) - at);
  const [from, to] = reachOf(run);
  const near = (run.upright ? rules.upright : rules.level)
    .filter((rule) => distanceOf(rule) > 0 && distanceOf(rule) < 3 * height)
    .sort((a, b) => distanceOf(a) - distanceOf(b));
  for (const { at } of near) {
    // Bars that stand on an axis break its edge into pieces.
    const pieces = near.filter(
      (rule) => Math.abs(rule.at - at) <= 1.5 && overlapOf([rule.from, rule.to], [from - height, to + height]) > 0,
    );
    const spans = mergeSpans(
      pieces.map((rule) => [rule.from, rule.to]),
      0,
    );
    if (sum(spans.map((span) => overlapOf(span, [from, to]))) >= 0.7 * (to - from))
      return { at, from: spans[0]![0], to: spans.at(-1)![1] };
  }
  return undefined;
}

/** Whether the axis line runs on below its `lowest` label only to frame a data table or two levels of labels. */
function framesLabels(rules: Rules, spine: Rule, lowest: number, lines: readonly Line[], height: number): boolean {
  const hasFloor = rules.level.some(({ at, from }) => Math.abs(at - lowest) < 0.4 * height && from < spine.at + height);
  const isCrossed = rules.upright.some(
    ({ at, from, to }) =>
      at > spine.at + height &&
      from < lowest - height &&
      to > lowest + height &&
      to - from < 0.9 * (spine.to - spine.from),
  );
  const isLabel = ({ box, glyphs }: Line): boolean =>
    holds({ left: spine.at, right: Infinity, top: lowest, bottom: lowest + 2 * height }, [box.left, box.top]) &&
    box.bottom < spine.to &&
    Math.abs(heightOf(box) / height - 1.1) < 0.4 &&
    glyphs.every(({ touchesRule }) => !touchesRule);
  return hasFloor && !isCrossed && lines.filter(isLabel).length >= 3;
}

/** The level axis's labels, given an upright axis: the first row below it, or else below its zero. */
async function rowBelow(page: Page, rules: Rules, runs: Runs, lines: readonly Line[]): Promise<Run | undefined> {
  const side = runs.left ? "left" : "right";
  const column = runs[side]!;
  const [height, spine] = [heightOfRun(column), spineOf(rules, column, side)];
  const [top, lowest] = reachOf(column);
  const isCornered =
    spine &&
    rules.level.some(
      ({ at, from, to }) =>
        Math.abs(at - spine.to) < height && Math.min(Math.abs(from - spine.at), Math.abs(to - spine.at)) < height,
    );
  const floor =
    spine &&
    !framesLabels(rules, spine, lowest, lines, height) &&
    (isCornered || spine.to < lowest + 0.6 * (lowest - top))
      ? Math.max(lowest, spine.to - 1.2 * height)
      : lowest;
  const between: Span = [
    runs.left ? boxOfRun(runs.left).right : 0,
    runs.right ? boxOfRun(runs.right).left : page.raster.width,
  ];
  const beside = await rowUnder(page, lines, floor, between);
  // Where the upright axis stands within the plot, the row carries on past it.
  const isCut =
    beside?.numbers &&
    lines.some(
      ({ box }) => gapY(box, boxOfRun(beside)) < -0.5 * height && (box.right < between[0] || box.left > between[1]),
    );
  const whole = isCut ? await rowUnder(page, lines, boxOfRun(beside).top - height, [0, page.raster.width]) : undefined;
  const run = whole?.numbers && whole.labels.length > beside!.labels.length ? whole : beside;
  const zero = pixelOf(column.numbers!.scale, 0);
  if (
    (run && run.labels.length > 2 && boxOfRun(run).top < floor + 3 * height) ||
    !(zero > top && zero < floor - height)
  )
    return run;
  const zeroRules = rules.level.filter(({ at }) => Math.abs(at - zero) < 0.4 * height);
  const zeroEnd = zeroRules.length > 0 ? Math.max(...zeroRules.map(({ to }) => to)) : Infinity;
  const crossing = await rowUnder(
    page,
    lines.filter(({ box }) => box.top < floor && box.left < zeroEnd),
    zero,
    between,
  );
  return crossing && boxOfRun(crossing).top < zero + 2.5 * height && crossing.labels.length > (run?.labels.length ?? 1)
    ? crossing
    : run;
}

/** The names over bars that hang from 0 at the top of their axis. */
async function rowAbove(page: Page, column: Run, lines: readonly Line[]): Promise<Run | undefined> {
  const [height, [top]] = [heightOfRun(column), reachOf(column)];
  if (!(Math.abs(pixelOf(column.numbers!.scale, 0) - top) < height)) return undefined;
  const above = lines.filter(({ box }) => box.bottom < top && box.bottom > top - 2.5 * height);
  const row = labelRows(page, above).findLast(({ cells }) => cells.length >= 2 && !areKeyed(page, cells));
  return row && readRun(page, row.cells, false);
}

/** Printed values can fit a scale by chance. An axis that stands within the plot crosses at zero, or has a line of its own. */
function isAmongMarks(rules: Rules, column: Run, row: Run | undefined): boolean {
  if (!row?.numbers) return false;
  const [[first, last], { left, right }] = [reachOf(row), boxOfRun(column)];
  const isAtZero =
    Math.abs(pixelOf(row.numbers.scale, 0) - right) < 2 * heightOfRun(column) && pixelOf(row.numbers.scale, 0) > left;
  return (
    left > first && right < last && !isAtZero && !spineOf(rules, column, "left") && !spineOf(rules, column, "right")
  );
}

/** The names left of a level value axis. */
function columnBeside(
  page: Page,
  rules: Rules,
  row: Run,
  side: Side,
  lines: readonly Line[],
): Promise<Run | undefined> {
  const height = heightOfRun(row);
  const [first, last] = reachOf(row);
  const { scale } = row.numbers!;
  const zero = scale.log ? first : Math.min(Math.max(pixelOf(scale, 0), first), last);
  const edge = boxOfRun(row);
  const uprights = rules.upright.filter(
    ({ at, from, to }) =>
      at > first - height && at < last + height && gapY({ ...edge, top: from, bottom: to }, edge) < 3 * height,
  );
  const spine = uprights.filter(({ at }) => Math.abs(at - zero) < height);
  const bars = rules.level.filter(({ from }) => Math.abs(from - zero) < 0.5 * height);
  const [top, bottom] =
    side === "bottom"
      ? [
          spine.length > 0 ? Math.min(...uprights.map(({ from }) => from), ...bars.map(({ at }) => at)) - height : 0,
          edge.top,
        ]
      : [edge.bottom, page.raster.height];
  const taken = new Set(linesOfRun(row).flatMap(({ glyphs }) => glyphs));
  // Names are chained afresh from the glyphs beside the plot, since they may have run on into the pattern of a bar.
  const linesUpTo = (right: number): Line[] => {
    const isWithin = ({ box }: Line | Glyph): boolean =>
      box.top >= top && centreOf(box)[1] <= bottom && box.right <= right;
    const cut = page.lines.filter((line) => line.box.left < right - height && line.box.right > right);
    const loose = cut.flatMap(({ glyphs }) => glyphs).filter((glyph) => isWithin(glyph) && !taken.has(glyph));
    const fresh = linesAt(loose, 0, page.letterHeight).filter(
      (line) => line.glyphs.length > 2 && looksLikeText(page, line),
    );
    return [...lines.filter(isWithin), ...fresh];
  };
  const outside = linesUpTo(spine.some(({ at }) => Math.abs(at - first) < 2) ? first : first + 0.5 * height);
  return categoryColumn(page, outside.length >= 2 ? outside : linesUpTo(zero + 0.5 * height));
}

/** Numbers that crowd a level axis are turned, and then make no lines of their own. They hang from the lowest long rule. */
async function turnedNumbers(page: Page, { level }: Rules, lines: readonly Line[]): Promise<Run | undefined> {
  const { width, height } = page.raster;
  const axis = level.findLast(
    ({ at, from, to }) => to - from > 0.3 * width && to - from < 0.95 * width && at < height - 2 * page.letterHeight,
  );
  const run = axis && axis.at > height / 2 ? await rowUnder(page, lines, axis.at + 1, [axis.from, axis.to]) : undefined;
  return run?.numbers && run.numbers.inliers.length >= 4 ? run : undefined;
}

function topOrBottom(page: Page, rules: Rules, row: Run): Side {
  const y = centreOf(boxOfRun(row))[1];
  const middles = rules.upright.map(({ from, to }) => (from + to) / 2);
  return y < 0.35 * page.raster.height && y < (middles.length > 0 ? median(middles) : Infinity) ? "top" : "bottom";
}

/** Finds the labels of each axis. Numbers that fit a scale are the surest sign of one, so the search starts from them. */
export async function findRuns(page: Page, rules: Rules): Promise<Runs> {
  const lines = page.lines.filter((line) => looksLikeText(page, line));
  return runsFrom(page, rules, lines, await scaledColumns(page, lines));
}

async function runsFrom(page: Page, rules: Rules, lines: readonly Line[], columns: Run[]): Promise<Runs> {
  const runs = sideRuns(page, rules, columns);
  const rest = without(lines, Object.values(runs).flatMap(linesOfRun));
  const column = runs.left ?? runs.right;
  const bottom = column && (await rowBelow(page, rules, runs, rest));
  const retry = (kept: Run[]): Promise<Runs> => runsFrom(page, rules, lines, kept);
  const standing = columns.filter((run) => !isAmongMarks(rules, run, bottom));
  if (standing.length < columns.length) return retry(standing);
  const isSure = column && column.numbers!.inliers.length >= 3;
  if (bottom && isSure && (bottom.numbers || bottom.labels.length >= 2)) return { ...runs, bottom };
  const [level] = await scaledRows(
    page,
    labelRows(page, isSure ? rest : lines).map(({ cells }) => cells),
  );
  const row = level ?? (column ? undefined : await turnedNumbers(page, rules, lines));
  if (!row || (row.numbers!.inliers.length < 3 && column)) {
    const top = isSure ? await rowAbove(page, column, rest) : undefined;
    return top ? { ...runs, top } : bottom ? { ...runs, bottom } : runs;
  }
  if (column && isAmongMarks(rules, column, row)) return retry(columns.filter((run) => run !== column));
  const side = topOrBottom(page, rules, row);
  const isBeside = column && boxOfRun(column).right < reachOf(row)[0] + page.letterHeight;
  const isClearOfRow = column?.labels.every(({ box }) => gapY(box, boxOfRun(row)) > -2);
  if (isSure || (isBeside && isClearOfRow)) return { ...runs, [side]: row };
  const left = await columnBeside(page, rules, row, side, without(lines, linesOfRun(row)));
  return left ? { [side]: row, left } : { [side]: row };
}
