import { cutLine, gapX, gapY, type Line, letterHeightOf, RULE } from "@unchart/ocr";
import { centreOf, encloses, heightOf, median, quantile, sum, unionOf, widthOf } from "@unchart/table";
import { evenlySpaced, mergeSpans, type Span, unevenness } from "./lattice.ts";
import { baselineOf, looksLikeText, type Page, rowsOfText, without } from "./page.ts";
import { isSlanted, placeOf, spanOf } from "./sides.ts";
import { turnedCells } from "./turned-labels.ts";

/** The lines that make up each label of a level axis, from left to right. */
export type Cells = Line[][];

const MOST_WRAPS = 6;
const FAINTEST_RULE = 12;

/** Gathers lines into groups whose `place` is within `slack` of one member's, the largest groups first. */
export function alignedGroups(lines: readonly Line[], places: ((line: Line) => number)[], slack: number): Line[][] {
  const groups = places.flatMap((place) =>
    lines.map((seed) => lines.filter((line) => Math.abs(place(line) - place(seed)) <= slack)),
  );
  const taken = new Set<Line>();
  return groups
    .sort((a, b) => b.length - a.length)
    .filter((group) => {
      if (group.filter((line) => taken.has(line)).length > 0.5 * group.length) return false;
      for (const line of group) taken.add(line);
      return true;
    });
}

function cutInto(lines: readonly Line[], spans: readonly Span[]): Cells {
  const cuts = spans.slice(1).map(([from], i) => (from + spans[i]![1]) / 2);
  const parts = lines.flatMap((line) => cutLine(line, cuts));
  return spans.map(([from, to]) =>
    rowsOfText(parts.filter(({ box }) => centreOf(box)[0] >= from && centreOf(box)[0] <= to)),
  );
}

/** Parts level text into labels: at even steps if it can be, else as its spaces suggest. */
function levelCells(lines: readonly Line[], height: number): Cells {
  const spans = lines.flatMap(({ glyphs }) => glyphs.map(({ box }) => spanOf(box, false)));
  const phrases = mergeSpans(
    lines.map(({ box }) => spanOf(box, false)),
    0,
  );
  const usualGap = median(phrases.slice(1).map(([from], i) => from - phrases[i]![1])) || 0;
  const natural = mergeSpans(phrases, Math.min(1.3 * height, 0.45 * usualGap));
  const pieces = mergeSpans(spans, Math.max(2.5, 0.33 * height));
  return cutInto(lines, evenlySpaced(pieces, 1.5 + 0.2 * height, 1.4 * height) ?? natural);
}

/** Whether a rule runs between a line and the text `drop` above it, as between the rows of a table. */
export function isRuledOff({ ink: { strokes, contrast, raster } }: Page, { box }: Line, drop: number): boolean {
  for (let y = Math.max(0, Math.round(box.bottom - drop)); y < box.top; y++) {
    const [from, to] = [y * raster.width + box.left, y * raster.width + box.right];
    // A faint rule is no stroke, but text leaves no row unbroken.
    if (strokes.subarray(from, to).every((one) => one === RULE)) return true;
    if (contrast.subarray(from - 4, to + 4).every((one) => one >= FAINTEST_RULE)) return true;
  }
  return false;
}

/** A lone line under a row is the axis's title if it is centred on the row, and set apart or had no need to wrap. */
function isTitle(line: Line, cells: Cells, drop: number, height: number): boolean {
  const places = cells.map((cell) => placeOf(cell, false));
  const [first, last] = [places[0]!, places.at(-1)!];
  const pitch = (last - first) / Math.max(1, cells.length - 1);
  const above = cells.flat().filter(({ box }) => gapX(box, line.box) < 0);
  const isCentral = Math.abs(centreOf(line.box)[0] - (first + last) / 2) < 0.3 * pitch;
  const wouldFit = Math.max(...above.map(({ box }) => widthOf(box))) + widthOf(line.box) < 0.7 * pitch;
  return isCentral ? drop > 1.9 * height || wouldFit : drop > (cells.length > 2 ? 2.1 : 1.9) * height;
}

/** The rows of text under `row` that carry its labels on. An axis's title is further off, or lies across the labels. */
function wrapsOf(page: Page, row: readonly Line[], others: readonly Line[], height: number): Line[] {
  const block = [...row];
  const dropOf = (line: Line): number =>
    Math.min(
      ...block
        .filter(({ box }) => gapX(line.box, box) < 0 && line.box.top > centreOf(box)[1])
        .map((above) => baselineOf(line) - baselineOf(above)),
    );
  const isCentred = (cell: Line[]): boolean =>
    cell.every(({ box }) => Math.abs(centreOf(box)[0] - centreOf(cell[0]!.box)[0]) < 0.6 * height);
  let cells = levelCells(block, height);
  for (let wrap = 0; wrap < MOST_WRAPS; wrap++) {
    const next = others.filter(
      (line) =>
        line.angle === 0 &&
        !block.includes(line) &&
        letterHeightOf(line) < 1.45 * height &&
        dropOf(line) < 2.25 * height,
    );
    if (next.filter((line) => isRuledOff(page, line, dropOf(line))).length > next.length / 4) break;
    if (next.length === 0 || (next.length === 1 && isTitle(next[0]!, cells, dropOf(next[0]!), height))) break;
    const isEven = unevenness(cells.map((cell) => placeOf(cell, false))) < 0.25 * height;
    const fuller = levelCells([...block, ...next], height);
    const isKept = fuller.length >= (isEven ? cells.length : 0.5 * Math.min(row.length, cells.length));
    const isCutTitle =
      next.length === 1 &&
      fuller.filter((cell) => cell.some(({ glyphs }) => next[0]!.glyphs.includes(glyphs[0]!))).length > 1 &&
      widthOf(next[0]!.box) < 0.7 * widthOf(unionOf(row.map(({ box }) => box)));
    if (!isKept || isCutTitle || fuller.filter(isCentred).length < 0.85 * fuller.length) break;
    block.push(...next);
    cells = fuller;
  }
  return block;
}

/** A row of text that could label a level axis. */
export interface LabelRow {
  cells: Cells;
  /** The cells with the lines that carry them on. */
  wrapped(): Cells;
}

function turnedRow(page: Page, heads: readonly Line[], lines: readonly Line[]): LabelRow {
  const angle = heads[heads.length >> 1]!.angle;
  const height = median(heads.map(letterHeightOf));
  const rough = unionOf(heads.map(({ box }) => box));
  const parallel = lines.filter(
    (line) => line.angle === angle && gapY(line.box, rough) < height && line.box.top > rough.top - height,
  );
  const band = unionOf([...heads, ...parallel].map(({ box }) => box));
  const usualBottom = median(heads.map(({ box }) => box.bottom));
  const isOther = (line: Line): boolean =>
    line.angle !== angle &&
    (line.box.top < rough.top - 0.5 * height ||
      (line.glyphs.length >= 3 && widthOf(line.extent) > 2 * heightOf(line.extent) && line.box.top > usualBottom));
  const strangers = new Set(
    [
      ...without(page.lines, lines).filter(
        (line) => looksLikeText(page, line) && !isSlanted(line) && line.box.top < rough.top,
      ),
      ...lines.filter(isOther),
    ].flatMap(({ glyphs }) => glyphs),
  );
  // An outer label whose letters have run together makes no line, so the search goes a step further.
  const step = widthOf(rough) / (heads.length - 1);
  const reach = {
    left: Math.min(rough.left - step, Math.min(...lines.map(({ box }) => box.left)) - height),
    right: Math.max(rough.right + step, Math.max(...lines.map(({ box }) => box.right)) + height),
    top: median(heads.map(({ box }) => box.top)) - 0.6 * height,
    bottom: band.bottom + height,
  };
  const own = new Set(heads.flatMap(({ glyphs }) => glyphs));
  const glyphs = page.glyphs.filter(
    (glyph) =>
      own.has(glyph) ||
      (encloses(reach, glyph.box) && !strangers.has(glyph) && !(glyph.touchesRule && glyph.box.top < rough.top)),
  );
  const cells = turnedCells(page, glyphs, angle, height);
  return { cells, wrapped: () => cells };
}

function levelRow(page: Page, row: readonly Line[], lines: readonly Line[]): LabelRow {
  const height = quantile(row.map(letterHeightOf), 0.7);
  return {
    cells: row.length > 0 ? levelCells(row, height) : [],
    wrapped: () => levelCells(wrapsOf(page, row, lines, height), height),
  };
}

/** Two rows as one, if their labels take turns at even steps. */
export function staggered(
  { cells: upper }: LabelRow,
  { cells: lower }: LabelRow,
  height: number,
): LabelRow | undefined {
  const cells = [...upper, ...lower].sort((a, b) => placeOf(a, false) - placeOf(b, false));
  const isInTurn = cells.every((cell, i) => i === 0 || upper.includes(cell) !== upper.includes(cells[i - 1]!));
  const isClose = topOf(lower) - topOf(upper) < 2.6 * height && cells.every(([line]) => line!.angle === 0);
  const isEven = unevenness(cells.map((cell) => placeOf(cell, false))) < 0.3 * height;
  return lower.length >= 2 && isInTurn && isClose && isEven ? { cells, wrapped: () => cells } : undefined;
}

/** The rows of text that could label a level axis, from the top down. */
export function labelRows(page: Page, lines: readonly Line[]): LabelRow[] {
  const lengthOf = (some: readonly Line[]): number => sum(some.map(({ extent }) => widthOf(extent)));
  return alignedGroups(lines, [({ box }) => box.top, ({ box }) => centreOf(box)[1]], 1 + 0.4 * page.letterHeight)
    .map((row) => {
      const heads = row.filter(({ angle }) => angle !== 0);
      const isTurned = heads.length >= 2 && lengthOf(heads) > 0.4 * lengthOf(row);
      return isTurned
        ? turnedRow(page, heads, lines)
        : levelRow(
            page,
            row.filter(({ angle }) => angle === 0),
            lines,
          );
    })
    .filter(({ cells }) => cells.length > 0)
    .sort((a, b) => topOf(a.cells) - topOf(b.cells));
}

export function topOf(cells: Cells): number {
  return median(cells.map((cell) => cell[0]!.box.top));
}
