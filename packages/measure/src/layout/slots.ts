import {
  gapsOf as blanksOf,
  cutLine,
  type Glyph,
  gapX,
  type Line,
  letterHeightOf,
  linesAt,
  splitLine,
} from "@unchart/ocr";
import { type Box, centreOf, heightOf, listOf, median, unionOf, widthOf } from "@unchart/table";
import { gapsOf, nearestIndex } from "../stations.ts";
import { middleOf, unevenness } from "./lattice.ts";
import { baselineOf, looksLikeText, type Page, rowsOfText } from "./page.ts";
import { type Cells, isRuledOff } from "./rows.ts";
import { spanOf } from "./sides.ts";
import { marksOf } from "./tick-marks.ts";

const MOST_SLOTS = 60;
const LEAST_FILLED = 0.85;

/** Where a category axis may have its labels: at its tick marks, between them, or in equal shares of the plot. */
function placingsOf({ raster, letterHeight }: Page, plot: Box, upright: boolean): number[][] {
  const { outer, inner } = marksOf(raster, plot, upright ? "left" : "bottom", letterHeight, Infinity);
  const ticked = [outer, inner]
    .filter((marks) => marks.length > 2 && unevenness(marks) < 1)
    .flatMap((marks) => [marks, marks.slice(1).map((mark, i) => middleOf([marks[i]!, mark]))]);
  const [from, to] = spanOf(plot, upright);
  const most = Math.min(MOST_SLOTS, Math.floor((to - from) / letterHeight));
  const shares = listOf(Math.max(0, most - 1), (i) =>
    listOf(i + 2, (slot) => from + ((slot + 0.5) * (to - from)) / (i + 2)),
  );
  return [...ticked, ...shares];
}

/** A row of text shared out among the places, if it has a blank between each two and every share is centred on its own. */
function sharesOf(
  row: Line,
  places: readonly number[],
  slack: number,
  leastBlank: number,
): (Line | undefined)[] | undefined {
  const pitch = median(gapsOf(places));
  const blanks = blanksOf(row);
  const cuts = places.slice(1).map((place) => {
    const border = place - pitch / 2;
    const meritOf = ([from, to]: [number, number]): number => to - from - Math.max(0, from - border, border - to);
    const [best] = blanks.filter((blank) => meritOf(blank) > -0.1 * pitch).sort((a, b) => meritOf(b) - meritOf(a));
    if (!best || border < row.box.left || border > row.box.right) return border;
    return best[1] - best[0] >= leastBlank ? Math.min(Math.max(border, best[0]), best[1]) : Number.NaN;
  });
  if (cuts.some(Number.isNaN)) return undefined;
  const shares: (Line | undefined)[] = places.map(() => undefined);
  for (const part of cutLine(row, cuts)) {
    const [x] = centreOf(part.box);
    const slot = nearestIndex(places, x);
    const isTwo = blanksOf(part).some(([from, to]) => to - from > 1.25 * letterHeightOf(row));
    if (isTwo || shares[slot] || Math.abs(x - places[slot]!) > slack || widthOf(part.box) > 1.15 * pitch)
      return undefined;
    shares[slot] = part;
  }
  return shares;
}

function cellsUnder(page: Page, [first, ...rest]: readonly Line[], places: readonly number[]): Cells | undefined {
  const height = letterHeightOf(first!);
  const cells = sharesOf(first!, places, 0.4 * height + 1.5, 1)?.map((share) => (share ? [share] : []));
  if (!cells) return undefined;
  let above = first!;
  for (const [depth, row] of rest.entries()) {
    const drop = baselineOf(row) - baselineOf(above);
    const shares = drop < 2.25 * height ? sharesOf(row, places, 1.1 * height, 0.45 * height) : undefined;
    const isWrap = (share: Line | undefined, slot: number): boolean =>
      !share || (cells[slot]!.length > depth && letterHeightOf(share) < 1.3 * height && !isRuledOff(page, share, drop));
    if (!shares?.every(isWrap) || (shares.filter(Boolean).length === 1 && drop > 1.9 * height)) break;
    for (const [slot, share] of shares.entries()) if (share) cells[slot]!.push(share);
    above = row;
  }
  return cells;
}

function cellsBeside(rows: readonly Line[], places: readonly number[], height: number): Cells | undefined {
  const cells: Cells = places.map(() => []);
  for (const row of rows) cells[nearestIndex(places, centreOf(row.box)[1])]!.push(row);
  const isLabel = (cell: Line[], slot: number): boolean =>
    cell.length === 0 ||
    (Math.abs(centreOf(unionOf(cell.map(({ box }) => box)))[1] - places[slot]!) <= 0.45 * height + 1 &&
      cell.slice(1).every((row, i) => baselineOf(row) - baselineOf(cell[i]!) < 2.25 * height));
  return cells.every(isLabel) ? cells : undefined;
}

/** Whether the blanks between labels are all clearly wider than any within one. */
function standApart(cells: Cells): boolean {
  const heads = cells.map(([line]) => line!);
  const within = heads.flatMap(blanksOf).map(([from, to]) => to - from);
  return heads.slice(1).every(({ box }, i) => gapX(heads[i]!.box, box) > 1.25 * Math.max(...within) + 1);
}

/** The level rows of text under the plot, or those left of it as far as each runs unbroken. */
function rowsOutside(page: Page, glyphs: readonly Glyph[], plot: Box, upright: boolean): Line[] {
  const height = page.letterHeight;
  const isOutside = ({ box, touchesRule }: Glyph): boolean =>
    upright
      ? box.right < plot.left - Number(touchesRule) && box.top > plot.top - height && box.bottom < plot.bottom + height
      : box.top > plot.bottom + Number(touchesRule) && gapX(box, plot) < 2 * height;
  const lines = linesAt(glyphs.filter(isOutside), 0, height).filter(
    (line) => looksLikeText(page, line) && heightOf(line.box) < 2.2 * height,
  );
  const rows = rowsOfText(lines);
  if (upright) return rows.map((row) => splitLine(row, 1.5 * height).at(-1)!);
  return rows[0] && rows[0].box.top < plot.bottom + 3 * height ? rows : [];
}

/**
 * The labels of a category axis, cut where the plot says that they stand and not where their own spaces fall. That parts
 * labels that touch, and gathers the lines of those that wrap.
 */
export function slottedCells(page: Page, glyphs: readonly Glyph[], plot: Box, upright: boolean): Cells | undefined {
  const rows = rowsOutside(page, glyphs, plot, upright);
  if (rows.length === 0) return undefined;
  const options = placingsOf(page, plot, upright).flatMap((places) => {
    const cells = upright ? cellsBeside(rows, places, page.letterHeight) : cellsUnder(page, rows, places);
    const filled = cells?.filter((cell) => cell.length > 0) ?? [];
    return filled.length >= Math.max(2, LEAST_FILLED * places.length) ? [filled] : [];
  });
  options.sort((a, b) => a.length - b.length || a.flat().length - b.flat().length);
  // Words of even length fit twice as many slots, too.
  const count = (upright ? undefined : options.find(standApart))?.length;
  return options.findLast(({ length }) => length === (count ?? length));
}
