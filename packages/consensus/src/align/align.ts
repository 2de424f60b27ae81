import { mean } from "@unchart/table";
import { decimal, type Grid, largest, type Matching, matchedCount, transpose, UNMATCHED } from "../grid.ts";
import { columnMatcher, NOISE, seriesDistances } from "./columns.ts";
import { matchEqual, matchLabels } from "./labels.ts";
import { alignByPosition, hasFreeX, isNumeric } from "./positions.ts";
import { matchLeftoverRows, otherRowMatchings } from "./rows.ts";

// Values overrule the row labels only when they fit this many times better another way.
const LABEL_ADVANTAGE = 3;
const UNMATCHED_MISFIT = 0.25;

export interface Alignment {
  /** The other grid, turned or restated to face the reference. */
  grid: Grid;
  turned: boolean;
  rows: Matching;
  columns: Matching;
  /** The power of ten by which the other grid's values become the reference's. */
  factor: number;
  /** From 0: the mean gap between the values, as a share of each series' size. */
  misfit: number;
}

type Fit = Pick<Alignment, "rows" | "columns" | "misfit">;

/** The power of ten between two grids' largest values; 1 unless it is clearly one. */
function factorBetween(reference: Grid, other: Grid): number {
  const power = Math.log10(largest(reference.values.map(largest)) / largest(other.values.map(largest)));
  return Math.abs(power - Math.round(power)) < 0.25 ? decimal(1, Math.round(power)) : 1;
}

function shouldTurn(reference: Grid, other: Grid): boolean {
  const count = (a: Grid["rows"], b: Grid["rows"]): number => matchedCount(matchEqual(a, b));
  const upright = count(reference.rows, other.rows) + count(reference.columns, other.columns);
  if (upright > other.rows.length / 2 + other.columns.length / 2) return false;
  const turned = count(reference.rows, other.columns) + count(reference.columns, other.rows);
  if (turned !== upright) return turned > upright;
  const [height, width] = [other.rows.length, other.columns.length];
  return height !== width && height === reference.columns.length && width === reference.rows.length;
}

/** Gives the best columns for any matching of the rows. */
function fitter(reference: Grid, grid: Grid, factor: number): (rows: Matching) => Fit {
  const [matchColumns, distanceOn] = [columnMatcher(reference, grid), seriesDistances(reference, grid, factor)];
  return (rows) => {
    const distance = distanceOn(rows);
    const columns = matchColumns(distance);
    const gaps = columns
      .map((to, from) => (to === UNMATCHED ? Number.NaN : distance(from, to)))
      .filter(Number.isFinite);
    while (gaps.length < Math.min(grid.columns.length, reference.columns.length)) gaps.push(UNMATCHED_MISFIT);
    const share = matchedCount(rows) / Math.min(rows.length, reference.rows.length);
    return { rows, columns, misfit: share < 0.5 ? Math.max(UNMATCHED_MISFIT, mean(gaps)) : mean(gaps) };
  };
}

function alignByLabel(reference: Grid, grid: Grid, factor: number): Fit {
  const fit = fitter(reference, grid, factor);
  const byLabel = fit(matchLabels(reference.rows, grid.rows));
  const others = byLabel.misfit > NOISE * 1.5 ? otherRowMatchings(byLabel.rows, reference.rows.length) : [];
  const [rival] = others.map(fit).sort((a, b) => a.misfit - b.misfit);
  // Labels that leave rows over have already proved unreliable.
  const advantage =
    rival && matchedCount(rival.rows) > matchedCount(byLabel.rows) ? LABEL_ADVANTAGE / 2 : LABEL_ADVANTAGE;
  const best = rival && rival.misfit * advantage < byLabel.misfit ? rival : byLabel;
  return { ...best, rows: matchLeftoverRows(reference, grid, best.rows, best.columns, factor) };
}

/**
 * Finds which rows and columns of `other` are which of `reference`. No two share one.
 * `freeX` is given when the reference is known to hold curves or scatter, or known not to.
 */
export function align(reference: Grid, other: Grid, freeX?: "curves" | "scatter" | false): Alignment {
  const turned = shouldTurn(reference, other);
  const grid = turned ? transpose(other) : other;
  const factor = factorBetween(reference, grid);
  const byPosition = freeX ? isNumeric(reference.rows) && isNumeric(grid.rows) : (freeX ?? hasFreeX(reference, grid));
  if (!byPosition) return { grid, turned, factor, ...alignByLabel(reference, grid, factor) };
  const placed = alignByPosition(reference, grid, factor, freeX ? freeX === "curves" : undefined);
  return { ...placed, turned, factor, misfit: fitter(reference, placed.grid, factor)(placed.rows).misfit };
}
