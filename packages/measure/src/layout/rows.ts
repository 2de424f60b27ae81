import { cutLine, gapX, gapY, type Line, letterHeightOf, lineOf } from "@unchart/ocr";
import { centreOf, heightOf, median, sum, unionOf, widthOf } from "@unchart/table";
import { evenlySpaced, mergeSpans, type Span } from "./lattice.ts";
import { joinLines, type Page, rowsOfText, sharesRow, without } from "./page.ts";
import { placeOf, spanOf } from "./sides.ts";

/** The lines that make up each label of a level axis, from left to right. */
export type Cells = Line[][];

const MOST_WRAPS = 6;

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
  const natural = mergeSpans(
    lines.map(({ box }) => spanOf(box, false)),
    0,
  );
  const pieces = mergeSpans(spans, Math.max(2.5, 0.33 * height));
  return cutInto(lines, evenlySpaced(pieces, 1.5 + 0.2 * height, 1.4 * height) ?? natural);
}

/** The rows of text under `row` that carry its labels on. An axis's title is further off, or lies across the labels. */
function wrapsOf(row: readonly Line[], others: readonly Line[], height: number): Line[] {
  const block = [...row];
  for (let wrap = 0; wrap < MOST_WRAPS; wrap++) {
    const isUnder = (line: Line, above: Line): boolean =>
      gapX(line.box, above.box) < 0 &&
      line.box.top > centreOf(above.box)[1] &&
      gapY(line.box, above.box) < 0.95 * height;
    const next = others.filter(
      (line) =>
        line.angle === 0 &&
        !block.includes(line) &&
        letterHeightOf(line) < 1.35 * height &&
        block.some((above) => isUnder(line, above)),
    );
    const cells = levelCells([...block, ...next], height);
    const isCentred = (cell: Line[]): boolean =>
      cell.every(({ box }) => Math.abs(centreOf(box)[0] - centreOf(cell[0]!.box)[0]) < 0.6 * height);
    const isLoneAndFar =
      next.length === 1 &&
      block.every((above) => !isUnder(next[0]!, above) || gapY(next[0]!.box, above.box) > 0.75 * height);
    const count = wrap === 0 ? Math.min(row.length, levelCells(row, height).length) : levelCells(block, height).length;
    if (
      next.length === 0 ||
      isLoneAndFar ||
      cells.length < 0.7 * count ||
      cells.filter(isCentred).length < 0.85 * cells.length
    )
      break;
    block.push(...next);
  }
  return block;
}

/** Turned labels are one to a line, but a long one may be in pieces, and a wrapped one is two lines side by side. */
function turnedCells(row: readonly Line[], others: readonly Line[], angle: number, height: number): Cells {
  const parallel = others
    .filter((line) => line.angle === angle || line.glyphs.length <= 2)
    .map((line) => lineOf(line.glyphs, angle));
  const heads = rowsOfText(row.map((line) => (line.angle === angle ? line : lineOf(line.glyphs, angle))));
  const rest = without(parallel, heads);
  const lines = heads.map((head) => {
    let whole = head;
    for (const piece of rest
      .filter((line) => sharesRow(line, head))
      .sort((a, b) => gapX(a.extent, head.extent) - gapX(b.extent, head.extent))) {
      if (
        gapX(piece.extent, whole.extent) < 1.1 * height &&
        heightOf(unionOf([piece.extent, whole.extent])) < 1.6 * height
      )
        whole = joinLines([whole, piece]);
    }
    return whole;
  });
  const spans = lines.map(({ extent }) => spanOf(extent, true));
  const groups = evenlySpaced(spans, 1.5 + 0.3 * height, 0.5 * height) ?? spans;
  const cells = groups.map(([from, to]) => lines.filter(({ extent }) => extent.top >= from && extent.bottom <= to));
  return cells.filter((cell) => cell.length > 0).sort((a, b) => placeOf(a, false) - placeOf(b, false));
}

/** The rows of text that could label a level axis, from the top down. */
export function labelRows(page: Page, lines: readonly Line[]): { cells: Cells; wrapped(): Cells }[] {
  const { letterHeight } = page;
  const rows = alignedGroups(lines, [({ box }) => box.top, ({ box }) => centreOf(box)[1]], 1 + 0.4 * letterHeight);
  return rows
    .map((row) => {
      const turnedLines = row.filter(({ angle }) => angle !== 0);
      const glyphCount = (some: readonly Line[]): number => sum(some.map(({ extent }) => widthOf(extent)));
      if (turnedLines.length >= 2 && glyphCount(turnedLines) > 0.4 * glyphCount(row)) {
        const angle = turnedLines[turnedLines.length >> 1]!.angle;
        const band = unionOf(turnedLines.map(({ box }) => box));
        const all = lines.filter(
          (line) =>
            row.includes(line) ||
            (line.angle === angle && line.box.top < band.top + 2 * letterHeight && gapY(line.box, band) < 0),
        );
        const cells = turnedCells(all, lines, angle, median(turnedLines.map(letterHeightOf)));
        return { cells, wrapped: () => cells };
      }
      const level = row.filter(({ angle }) => angle === 0);
      const height = median(level.map(letterHeightOf));
      return {
        cells: level.length > 0 ? levelCells(level, height) : [],
        wrapped: () => levelCells(wrapsOf(level, lines, height), height),
      };
    })
    .filter(({ cells }) => cells.length > 0)
    .sort((a, b) => topOf(a.cells) - topOf(b.cells));
}

export function topOf(cells: Cells): number {
  return median(cells.map((cell) => cell[0]!.box.top));
}
