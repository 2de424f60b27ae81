// Pairs the swatches that the legend finder sees with the lines of text that name them.
import type { Band, LegendSight } from "@unchart/ocr";
import { mean, median, sum } from "@unchart/table";
import { clustersOf } from "./lattice.ts";

/** A swatch and the lines of its name, from the top down. */
export interface Keyed {
  swatch: Band;
  name: Band[];
}

/** Which side of its swatch a name stands on. */
type Way = 1 | -1;

const LIKELY = 0.5;
/** In letter heights. */
const WIDEST_GAP = 5;
const WIDEST_SPACE = 1.1;
const WIDEST_LEADING = 2.4;

function gapOf(a: Band, b: Band): number {
  return Math.max(a.left - b.right, b.left - a.right);
}

function isAhead(band: Band, from: Band, way: Way): boolean {
  return way * (band.left + band.right) > way * (from.left + from.right);
}

/** Joins the pieces of one band. */
function joined(bands: readonly Band[], height: number, areOne: (a: Band, b: Band) => boolean): Band[] {
  return clustersOf(bands, (a, b) => Math.abs(a.middle - b.middle) < 0.4 * height && areOne(a, b)).map((pieces) => ({
    left: Math.min(...pieces.map(({ left }) => left)),
    right: Math.max(...pieces.map(({ right }) => right)),
    middle:
      sum(pieces.map(({ middle, left, right }) => middle * (right - left))) /
      sum(pieces.map(({ left, right }) => right - left)),
    height: Math.max(...pieces.map((piece) => piece.height)),
    score: Math.max(...pieces.map(({ score }) => score)),
  }));
}

/** The lines of text, cut where a swatch stands in them. */
function linesBetween(texts: readonly Band[], swatches: readonly Band[], height: number): Band[] {
  const inRow = (text: Band): Band[] => swatches.filter(({ middle }) => Math.abs(middle - text.middle) < 0.7 * height);
  const pieces = texts.flatMap((text) => {
    const walls = inRow(text)
      .filter((swatch) => gapOf(swatch, text) < 0)
      .sort((a, b) => a.left - b.left);
    return [...walls, { left: text.right }]
      .map(({ left }, i) => ({ ...text, left: walls[i - 1]?.right ?? text.left, right: left }))
      .filter(({ left, right }) => right - left > (walls.length > 0 ? 0.5 * height : 0));
  });
  const isWalled = (a: Band, b: Band): boolean =>
    inRow(a).some((swatch) => isAhead(swatch, a, 1) !== isAhead(swatch, b, 1));
  return joined(pieces, height, (a, b) => gapOf(a, b) < WIDEST_SPACE * height && !isWalled(a, b));
}

/** The lines that start beside a column of swatches. */
function linesBeside(column: readonly Band[], lines: readonly Band[], way: Way, height: number): Band[] {
  const near = lines.filter((line) =>
    column.some(
      (swatch) =>
        isAhead(line, swatch, way) &&
        gapOf(swatch, line) > -height &&
        gapOf(swatch, line) < (way > 0 ? 1 : 2) * WIDEST_GAP * height &&
        Math.abs(line.middle - swatch.middle) < 2 * WIDEST_LEADING * height,
    ),
  );
  return near
    .filter(
      (line) => !near.some((other) => Math.abs(other.middle - line.middle) < 0.6 * height && isAhead(line, other, way)),
    )
    .sort((a, b) => a.middle - b.middle);
}

/** A name that wraps has its swatch beside its first line or beside its middle, whichever leaves fewer lines over. */
function namesOf(column: readonly Band[], lines: readonly Band[], height: number): Keyed[] {
  const [topped, centred] = [false, true].map((isCentred) => {
    let start = 0;
    return column.flatMap((swatch, index): Keyed[] => {
      const end = (column[index + 1]?.middle ?? Infinity) - 0.6 * height;
      const isName = (block: Band[]): boolean =>
        Math.abs((isCentred ? mean(block.map(({ middle }) => middle)) : block[0]!.middle) - swatch.middle) <
          0.6 * height &&
        block.at(-1)!.middle < end &&
        block.slice(1).every((line, i) => line.middle - block[i]!.middle < WIDEST_LEADING * height) &&
        (block.length === 1 || block.every(({ score }) => score > LIKELY / 2));
      const blocks = lines
        .slice(start)
        .flatMap((_, i) => [4, 3, 2, 1].map((count) => lines.slice(start + i, start + i + count)));
      const name = blocks.find(isName);
      if (name) start = lines.indexOf(name.at(-1)!) + 1;
      return name ? [{ swatch, name }] : [];
    });
  }) as [Keyed[], Keyed[]];
  const countOf = (keyed: Keyed[]): number => sum(keyed.map(({ name }) => 1 + name.length));
  return countOf(centred) > countOf(topped) ? centred : topped;
}

function areOfOneLegend(a: Keyed, b: Keyed, height: number): boolean {
  const down = Math.abs(a.swatch.middle - b.swatch.middle);
  const isInColumn = gapOf(a.swatch, b.swatch) < 0 && down < 10 * height;
  const across = Math.min(
    ...[a.swatch, ...a.name].flatMap((one) => [b.swatch, ...b.name].map((other) => gapOf(one, other))),
  );
  return isInColumn || (down < 0.6 * height && across < 25 * height);
}

export function scoreOf({ swatch, name }: Keyed): number {
  return swatch.score * Math.max(...name.map(({ score }) => score));
}

export function heightOfNames({ texts }: LegendSight): number {
  return median(texts.filter(({ score }) => score > LIKELY).map(({ height }) => height));
}

/** The groups of named swatches, the likeliest first. */
export function legendsIn(sight: LegendSight): Keyed[][] {
  const height = heightOfNames(sight);
  const swatches = joined(sight.swatches, height, (a, b) => gapOf(a, b) < 0.6 * height).filter(
    ({ score }) => score > LIKELY,
  );
  const lines = linesBetween(sight.texts, swatches, height);
  const columns = clustersOf(swatches, (a, b) => gapOf(a, b) < 0 && Math.abs(a.middle - b.middle) < 10 * height);
  for (const column of columns) column.sort((a, b) => a.middle - b.middle);
  const [usual, mirrored] = ([1, -1] as const).map((way) =>
    clustersOf(
      columns.flatMap((column) => namesOf(column, linesBeside(column, lines, way, height), height)),
      (a, b) => areOfOneLegend(a, b, height),
    ).sort((a, b) => sum(b.map(scoreOf)) - sum(a.map(scoreOf))),
  ) as [Keyed[][], Keyed[][]];
  const isMirrored = (mirrored[0]?.length ?? 0) > (usual[0]?.length ?? 0);
  return isMirrored ? mirrored : usual;
}
