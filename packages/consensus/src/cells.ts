import { type Cell, type Consensus, type DoubtCode, type MeasuredPoint, mean, median, trustOf } from "@unchart/table";
import { insertSorted } from "./ensemble/ensemble.ts";
import { decimal, tidy } from "./grid.ts";

/** A cell before it has a place in the table. */
export type Estimate = Omit<Cell, "row" | "column" | "rowIndex" | "columnIndex">;

export const Z_90 = 1.645;
export const MAD_TO_SIGMA = 1.4826;
// Samples repeat their model's bias, so their spread alone would make intervals too narrow.
const MODEL_BIAS = 0.012;
const LEAST_BIAS = 0.003;
// How wrong a doubted cell tends to be, on the scale of relative error.
const DOUBT_COST = 0.1;

function centreOf(sorted: readonly number[]): number {
  return sorted.length === 0 ? 0 : (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Votes are in ascending order. */
function madOf(votes: readonly number[]): number {
  const centre = centreOf(votes);
  const distances: number[] = [];
  for (const vote of votes) insertSorted(distances, Math.abs(vote - centre));
  return centreOf(distances);
}

/** The interval's ends, rounded outwards to two digits of its width. */
export function intervalOf(value: number, error: number): Pick<Cell, "value" | "low" | "high"> {
  const power = Math.floor(Math.log10(error)) - 1;
  if (!(error > Math.abs(value) * 1e-13 && Math.abs(power) < 300)) return { value, low: value, high: value };
  const step = decimal(1, power);
  const [low, high] = [Math.floor((value - error) / step), Math.ceil((value + error) / step)];
  return { value, low: decimal(low, power), high: decimal(high, power) };
}

// Spreading one object into another would take most of a decision's time, so estimates are built field by field.
function estimateOf(
  value: number,
  error: number,
  source: Cell["source"],
  votes: readonly number[],
  doubts: readonly DoubtCode[],
): Estimate {
  const { low, high } = intervalOf(value, error);
  const mad = madOf(votes);
  const relativeMad = mad === 0 ? 0 : mad / (Math.abs(centreOf(votes)) || mad);
  const estimate: Estimate = Object.assign(
    { value, low, high, source, relativeMad, support: votes.length },
    trustOf(doubts),
  );
  if (votes.length > 0) estimate.votes = votes.slice();
  return estimate;
}

/** `size` is the largest magnitude in the cell's series, and `bias` the share of it by which the model tends to err. */
export function modelEstimate(value: number, votes: readonly number[], size: number, bias = MODEL_BIAS): Estimate {
  const error = Z_90 * Math.hypot(MAD_TO_SIGMA * madOf(votes), Math.max(LEAST_BIAS, bias) * (size || 1));
  return estimateOf(value, error, "model", votes, ["model-only"]);
}

export function measuredEstimate(
  point: MeasuredPoint,
  votes: readonly number[],
  doubts: readonly DoubtCode[] = [],
): Estimate {
  const estimate = estimateOf(point.value, point.error, point.source, votes, doubts);
  estimate.at = point.at;
  if (point.measured !== undefined) estimate.measured = point.measured;
  if (point.errorBar) estimate.errorBar = point.errorBar;
  return estimate;
}

export function withDoubts(estimate: Estimate, doubts: readonly DoubtCode[]): Estimate {
  return doubts.length === 0 ? estimate : { ...estimate, ...trustOf([...estimate.doubtCodes!, ...doubts]) };
}

/** The same estimate in another unit. */
export function dividedBy(factor: number, estimate: Estimate | undefined): Estimate | undefined {
  if (!estimate || factor === 1) return estimate;
  const divide = (value: number): number => tidy(value / factor);
  const { value, low, high, measured, votes, errorBar } = estimate;
  return {
    ...estimate,
    value: divide(value),
    low: divide(low),
    high: divide(high),
    ...(measured !== undefined && { measured: divide(measured) }),
    ...(votes && { votes: votes.map(divide) }),
    ...(errorBar && { errorBar: [divide(errorBar[0]), divide(errorBar[1])] }),
  };
}

/** The interval's half-width as a share of the value, up to 1. */
export function relativeError({ value, low, high }: Estimate): number {
  return high === low ? 0 : Math.min(1, (high - low) / 2 / Math.abs(value));
}

export interface Draft extends Pick<Consensus, "xName" | "rows" | "columns" | "notes"> {
  /** By column, then row. */
  estimates: (Estimate | undefined)[][];
  /** What the model has earned on this chart. Each unit halves the cost of a cell that is not trusted. */
  credit?: number | undefined;
}

/** Lists the cells row by row and sums up their doubt. */
export function consensusOf({ estimates, credit = 0, ...layout }: Draft): Consensus {
  const cells: Cell[] = [];
  layout.rows.forEach((row, rowIndex) => {
    layout.columns.forEach((column, columnIndex) => {
      const estimate = estimates[columnIndex]![rowIndex];
      if (estimate) cells.push(Object.assign({ row, column, rowIndex, columnIndex }, estimate));
    });
  });
  const mads = cells.length === 0 ? [0] : cells.map(({ relativeMad }) => relativeMad);
  const spread = { mean: mean(mads), median: median(mads), max: mads.reduce((a, b) => Math.max(a, b)) };
  const doubtCost = DOUBT_COST / 2 ** credit;
  const expectedError = (cell: Cell): number => relativeError(cell) + (cell.trusted ? 0 : doubtCost);
  return { ...layout, cells, uncertainty: cells.length === 0 ? 1 : mean(cells.map(expectedError)), spread };
}

export function emptyConsensus(): Consensus {
  return consensusOf({ xName: "", rows: [], columns: [], notes: [], estimates: [] });
}
