import { type Estimate, intervalOf, measuredEstimate, modelEstimate } from "../cells.ts";
import { type Comparison, confirms, type Overview, resembles } from "./compare.ts";

// A model contradicts a cell when it is this many times further from it than from the chart's other cells.
const OUTLYING = 6;

export interface Standing {
  /** The model and the measurement see the same chart. */
  agreeing: boolean;
  /** The model gives most printed values to the digit. */
  readsPrint: boolean;
  usualGap: Overview["usualGap"];
  /** A disagreement about the whole table, which no sample has settled. */
  dispute: string | undefined;
}

function byModel({ point, said, votes, size }: Comparison): Estimate {
  return { ...modelEstimate(said, votes, size), ...(point && { measured: point.value }) };
}

/** OCR and a model that can read the print differ: the pixels side with one, or the model is the better reader. */
function reread(cell: Comparison): Estimate {
  const point = cell.point!;
  const sidesWithOcr =
    point.measured !== undefined && Math.abs(point.measured - point.value) < Math.abs(point.measured - cell.said);
  const doubt = "the model and OCR read the printed value differently";
  if (sidesWithOcr || (point.doubt === undefined && !resembles(cell)))
    return measuredEstimate(point, cell.votes, doubt);
  const kept = measuredEstimate(point, cell.votes, doubt);
  return {
    ...kept,
    ...intervalOf(cell.said, Math.abs(cell.said - point.value)),
    source: "model",
    measured: point.measured ?? point.value,
  };
}

/** One cell's value and trust, or nothing if the cell is probably not there. */
export function estimateCell(
  cell: Comparison,
  { agreeing, readsPrint, usualGap, dispute }: Standing,
): Estimate | undefined {
  const { point, votes, said, gap } = cell;
  const isSaid = !Number.isNaN(said);
  if (!point) return isSaid && agreeing ? byModel(cell) : undefined;
  if (point.source === "printed" && readsPrint && isSaid && !votes.includes(point.value)) return reread(cell);
  if (point.doubt === undefined) {
    const isContradicted = isSaid && !resembles(cell) && (agreeing ? gap > usualGap * OUTLYING : true);
    return measuredEstimate(point, votes, dispute ?? (isContradicted ? "the model reads it otherwise" : undefined));
  }
  // Print that the pixels contradict stays in doubt, however well it was read.
  if (agreeing && confirms(cell))
    return measuredEstimate(point, votes, point.measured === undefined ? dispute : point.doubt);
  if (!agreeing) return measuredEstimate(point, votes, point.doubt);
  return isSaid ? byModel(cell) : votes.length > 0 ? measuredEstimate(point, votes, point.doubt) : undefined;
}
