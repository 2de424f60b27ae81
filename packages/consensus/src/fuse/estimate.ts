// A cell's value, and the doubts about it. Those about its labels and error bars are weighed in label-doubts.ts.
import { type DoubtCode, doubtsAbout, isValueDoubted, type MeasuredPoint } from "@unchart/table";
import { type Estimate, intervalOf, measuredEstimate, modelEstimate, Z_90 } from "../cells.ts";
import { type Comparison, confirms, type Overview, resembles } from "./compare.ts";
import { outweighs } from "./weigh.ts";

/** Two readings that lie this many standard errors apart are not of one mark. */
const OUTLYING = 4;
/** A model that is this many times further from a cell than usual takes its trust away. */
const CONTRADICTS = 6;
/** A finer reading is worth taking only where it changes the value by this share. */
const MATTERS = 0.005;
/** A doubted point's error is taken to be this many times what it states. */
const DOUBT_WIDENS = 1.5;
/** Pixels err alike all along the axis. A model errs less on small values, down to this share of its usual error. */
const ERROR_NEAR_ZERO = 0.25;
/** Where the pixels fail, the model has a harder time too: its error is this many times its usual. */
export const UNAIDED = 2;

export interface Standing extends Pick<Overview, "agreeing" | "usualGap" | "modelError"> {
  credit: number;
  /** The model copies the chart's printed values. */
  readsPrint: boolean;
  /** The model lists most of what was measured, so that what it leaves out is likely not there. */
  isThorough: boolean;
  /** A disagreement about the whole table, which no sample has settled. Empty if there is none. */
  dispute: readonly DoubtCode[];
}

function valueDoubts({ doubts }: MeasuredPoint): DoubtCode[] {
  return doubtsAbout("value", doubts);
}

/** A point of a table that the samples do not bear out. */
function disputed(point: MeasuredPoint, votes: readonly number[], { dispute }: Standing): Estimate {
  return measuredEstimate(point, votes, [...valueDoubts(point), ...dispute, "model-disagrees"]);
}

function byModel({ point, said, votes, size }: Comparison, { modelError }: Standing): Estimate {
  const estimate = modelEstimate(said, votes, size, UNAIDED * modelError);
  return { ...estimate, ...(point && { measured: point.measured ?? point.value }) };
}

/** The model's value on the measured mark, in an interval that holds both. */
function refined({ point, said, votes }: Comparison, doubts: readonly DoubtCode[]): Estimate {
  const kept = measuredEstimate(point!, votes, doubts);
  const own = intervalOf(said, point!.error || Math.abs(said - point!.value));
  const interval = { value: said, low: Math.min(kept.low, own.low), high: Math.max(kept.high, own.high) };
  return { ...kept, ...interval, source: "model", measured: point!.measured ?? point!.value };
}

/** Where OCR and the model differ on a printed value, the pixels decide; failing them, a model that reads the rest. */
function estimatePrinted(point: MeasuredPoint, cell: Comparison, standing: Standing): Estimate | undefined {
  const { said, votes } = cell;
  const { value, measured } = point;
  if (votes.includes(value))
    return measured === undefined ? undefined : measuredEstimate(point, votes, valueDoubts(point));
  const differs: DoubtCode[] = [...valueDoubts(point), "model-disagrees"];
  if (measured !== undefined) {
    const isNearer = Math.abs(measured - said) < Math.abs(measured - value);
    return isNearer ? byModel(cell, standing) : measuredEstimate(point, votes, differs);
  }
  if (!standing.readsPrint) return undefined;
  if (resembles(cell)) return refined(cell, differs);
  return outweighs(standing.credit, point) ? byModel(cell, standing) : measuredEstimate(point, votes, differs);
}

/** As a share of the cell's size. */
function standardErrorOf(point: MeasuredPoint, { size }: Comparison): number {
  return (point.error / Z_90 / size) * (isValueDoubted(point) ? DOUBT_WIDENS : 1);
}

/** The same for the samples' median, which is no finer than their rounding. */
function saidErrorOf({ said, grain, size }: Comparison, { modelError }: Standing): number {
  const usual = modelError * Math.min(1, ERROR_NEAR_ZERO + Math.abs(said) / size);
  return Math.max(usual, grain / Math.sqrt(12) / size);
}

/** Both sides have the cell. Of one mark the finer reading is taken, and of two marks the side with more credit. */
function estimateShared(point: MeasuredPoint, cell: Comparison, standing: Standing): Estimate {
  const { said, votes, size } = cell;
  const { credit, readsPrint, modelError, usualGap, dispute } = standing;
  const [apart, pointError] = [Math.abs(said - point.value), standardErrorOf(point, cell)];
  const isNear = confirms({ ...cell, gap: apart / size });
  const isOneMark =
    apart / size <= OUTLYING * Math.hypot(pointError, Math.max(modelError, saidErrorOf(cell, standing)));
  const isCopied = readsPrint && apart > 0 && (isNear || isValueDoubted(point));
  const isFiner = saidErrorOf(cell, standing) < pointError && apart > MATTERS * Math.abs(said) && credit > 0;
  const isModels = isOneMark
    ? point.source === "measured" && (isCopied || isFiner)
    : outweighs(credit, point, apart / size);
  if (isModels) return isNear ? refined(cell, dispute) : byModel(cell, standing);
  if (isValueDoubted(point)) return confirmPoint(cell, standing)!;
  const isContradicted = !resembles(cell) && cell.gap > CONTRADICTS * usualGap;
  return measuredEstimate(point, votes, isContradicted ? [...dispute, "model-disagrees"] : dispute);
}

/** One cell's value and trust, or nothing if the cell is probably not there. */
export function estimateCell(cell: Comparison, standing: Standing): Estimate | undefined {
  const { point, votes, said, isLeftBlank } = cell;
  const { agreeing, credit, readsPrint, isThorough } = standing;
  const isSaid = !Number.isNaN(said);
  // A 0 where no mark was found is how models write a gap.
  if (!point) return isSaid && agreeing && (said !== 0 || readsPrint) ? byModel(cell, standing) : undefined;
  if (!agreeing) return disputed(point, votes, standing);
  if (isSaid) {
    const printed = point.source === "printed" ? estimatePrinted(point, cell, standing) : undefined;
    return printed ?? estimateShared(point, cell, standing);
  }
  // What the measurement could not even name may be a shadow or a rule.
  const isDoubted = isValueDoubted(point) || point.doubts?.some((code) => code.startsWith("unnamed-"));
  const isFlat = point.source === "measured" && Math.abs(point.value) <= point.error;
  const isDenied = isDoubted
    ? votes.length === 0 && (isThorough || outweighs(credit, point))
    : isLeftBlank && (isFlat || outweighs(credit, point));
  return isDenied ? undefined : confirmPoint(cell, standing);
}

/** The point as it was measured. Samples that confirm it lift the doubts about its value. */
export function confirmPoint(cell: Comparison, standing: Standing): Estimate | undefined {
  const { point, votes } = cell;
  const { agreeing, dispute } = standing;
  if (!point) return undefined;
  if (!agreeing) return disputed(point, votes, standing);
  return measuredEstimate(point, votes, confirms(cell) ? dispute : [...valueDoubts(point), ...dispute]);
}
