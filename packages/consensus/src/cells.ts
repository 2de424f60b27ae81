import { type Cell, type DoubtCode, type MeasuredPoint, trustOf } from "@unchart/table";
import { insertSorted } from "./ensemble/ensemble.ts";
import { decimal, type ErrorBars, tidy } from "./grid.ts";

/** A cell before it has a place in the table. */
export type Estimate = Omit<Cell, "row" | "column" | "rowIndex" | "columnIndex" | "series" | "statistic">;

export const Z_90 = 1.645;
export const MAD_TO_SIGMA = 1.4826;
// Samples repeat their model's bias, so their spread alone would make intervals too narrow.
const MODEL_BIAS = 0.012;
const LEAST_BIAS = 0.003;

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
  if (point.xErrorBar) estimate.xErrorBar = point.xErrorBar;
  return estimate;
}

export function withDoubts(estimate: Estimate, doubts: readonly DoubtCode[]): Estimate {
  return doubts.length === 0 ? estimate : { ...estimate, ...trustOf([...estimate.doubtCodes!, ...doubts]) };
}

/** Adds the bars that only the samples see, which nothing vouches for. */
export function withSaidErrorBars(estimate: Estimate, said: ErrorBars | undefined): Estimate {
  if (!said) return estimate;
  const holdsValue = said.errorBar && said.errorBar[0] <= estimate.value && estimate.value <= said.errorBar[1];
  const added: ErrorBars = {
    ...(!estimate.errorBar && holdsValue && { errorBar: said.errorBar }),
    ...(!estimate.xErrorBar && said.xErrorBar && { xErrorBar: said.xErrorBar }),
  };
  const isMissed = (said.errorBar && !estimate.errorBar) || added.xErrorBar;
  return isMissed ? withDoubts({ ...estimate, ...added }, ["error-bar"]) : estimate;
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
