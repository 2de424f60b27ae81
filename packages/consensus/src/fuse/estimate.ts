import { type Estimate, intervalOf, measuredEstimate, modelEstimate } from "../cells.ts";
import { type Comparison, confirms, resembles } from "./compare.ts";

// A model contradicts a cell when it is this many times further from it than from the chart's other cells.
const OUTLYING = 6;
// A model whose usual gap is under this share of the axis reads about as finely as the pixels do.
export const SHARP = 0.003;
// Past this relative error, a mark is too small for its pixels to say much.
const COARSE = 0.02;

export interface Standing {
  /** The model and the measurement see the same chart. */
  agreeing: boolean;
  /** The model copies the chart's printed values. */
  readsPrint: boolean;
  /** The model lists most points by their labels, so that it may drop or replace a doubted one. */
  isThorough: boolean;
  usualGap: number;
  /** A disagreement about the whole table, which no sample has settled. */
  dispute: string | undefined;
}

function byModel({ point, said, votes, size }: Comparison): Estimate {
  return { ...modelEstimate(said, votes, size), ...(point && { measured: point.measured ?? point.value }) };
}

/** The model's value on the measured mark, in an interval that holds both. */
function refined({ point, said, votes }: Comparison, doubt: string | undefined): Estimate {
  const kept = measuredEstimate(point!, votes, doubt);
  const own = intervalOf(said, point!.error || Math.abs(said - point!.value));
  const interval = { value: said, low: Math.min(kept.low, own.low), high: Math.max(kept.high, own.high) };
  return { ...kept, ...interval, source: "model", measured: point!.measured ?? point!.value };
}

/** Where OCR and the model differ on a printed value, the pixels decide; failing them, a model that reads the rest. */
function estimatePrinted(cell: Comparison, { readsPrint, agreeing }: Standing): Estimate | undefined {
  const { point, said, votes } = cell;
  const { value, measured, doubt } = point!;
  if (votes.includes(value)) return measured === undefined ? undefined : measuredEstimate(point!, votes, doubt);
  const differs = "the model and OCR read the printed value differently";
  if (measured !== undefined && agreeing) {
    return Math.abs(measured - said) < Math.abs(measured - value)
      ? byModel(cell)
      : measuredEstimate(point!, votes, differs);
  }
  if (!readsPrint) return undefined;
  return resembles(cell) || doubt ? refined(cell, differs) : measuredEstimate(point!, votes, differs);
}

/** Whether the model's value is the finer of two readings of one mark. */
function isFiner(cell: Comparison, { readsPrint, usualGap }: Standing): boolean {
  const { value, error, doubt, source } = cell.point!;
  const apart = Math.abs(cell.said - value) / cell.size;
  if (source !== "measured" || apart === 0 || !confirms({ ...cell, gap: apart })) return false;
  if (readsPrint) return true;
  const isCoarse = error > COARSE * Math.abs(value);
  return usualGap <= SHARP && (isCoarse || (doubt !== undefined && apart > 2 * usualGap));
}

/** One cell's value and trust, or nothing if the cell is probably not there. */
export function estimateCell(cell: Comparison, standing: Standing): Estimate | undefined {
  const { point, votes, said, gap } = cell;
  const { agreeing, usualGap, dispute } = standing;
  const isSaid = !Number.isNaN(said);
  if (!point) return isSaid && agreeing ? byModel(cell) : undefined;
  const printed = point.source === "printed" && isSaid ? estimatePrinted(cell, standing) : undefined;
  if (printed) return printed;
  if (agreeing && isSaid && isFiner(cell, standing)) return refined(cell, dispute);
  if (point.doubt === undefined) {
    const isContradicted = !agreeing || (isSaid && !resembles(cell) && gap > usualGap * OUTLYING);
    return measuredEstimate(point, votes, dispute ?? (isContradicted ? "the model reads it otherwise" : undefined));
  }
  if (!agreeing) return measuredEstimate(point, votes, point.doubt);
  if (confirms(cell)) return measuredEstimate(point, votes, dispute);
  if (votes.length === 0 && standing.isThorough) return undefined;
  return isSaid && gap > usualGap * OUTLYING && standing.isThorough
    ? byModel(cell)
    : measuredEstimate(point, votes, point.doubt);
}
