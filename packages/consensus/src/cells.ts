import { type Cell, type Consensus, type MeasuredPoint, mean, median } from "@unchart/table";

/** A cell before it has a place in the table. */
export type Estimate = Omit<Cell, "row" | "column" | "rowIndex" | "columnIndex">;

const Z_90 = 1.645;
const MAD_TO_SIGMA = 1.4826;
// Samples repeat their model's bias, so their spread alone would make intervals too narrow.
const MODEL_BIAS = 0.012;
// How wrong a doubted cell tends to be, on the scale of relative error.
const DOUBT_COST = 0.1;

function madOf(votes: readonly number[]): number {
  const middle = median(votes);
  return votes.length === 0 ? 0 : median(votes.map((vote) => Math.abs(vote - middle)));
}

export function agreementOf(votes: readonly number[]): Pick<Cell, "relativeMad" | "support" | "votes"> {
  const mad = madOf(votes);
  const relativeMad = mad === 0 ? 0 : mad / (Math.abs(median(votes)) || mad);
  return { relativeMad, support: votes.length, ...(votes.length > 0 && { votes: [...votes] }) };
}

/** The interval's ends, rounded outwards to two digits of its width. */
export function intervalOf(value: number, error: number): Pick<Cell, "value" | "low" | "high"> {
  if (!(error > 0)) return { value, low: value, high: value };
  const step = 10 ** (Math.floor(Math.log10(error)) - 1);
  const tidy = (steps: number): number => Number((steps * step).toPrecision(15));
  return { value, low: tidy(Math.floor((value - error) / step)), high: tidy(Math.ceil((value + error) / step)) };
}

/** `size` is the largest magnitude in the cell's series. */
export function modelEstimate(value: number, votes: readonly number[], size: number): Estimate {
  const error = Z_90 * Math.hypot(MAD_TO_SIGMA * madOf(votes), MODEL_BIAS * (size || 1));
  return {
    ...intervalOf(value, error),
    source: "model",
    trusted: false,
    doubt: "only the model read it",
    ...agreementOf(votes),
  };
}

export function measuredEstimate(point: MeasuredPoint, votes: readonly number[], doubt: string | undefined): Estimate {
  const { value, error, source, at, measured, errorBar } = point;
  return {
    ...intervalOf(value, error),
    source,
    trusted: doubt === undefined,
    ...(doubt !== undefined && { doubt }),
    ...agreementOf(votes),
    at,
    ...(measured !== undefined && { measured }),
    ...(errorBar && { errorBar }),
  };
}

function expectedError({ value, low, high, trusted }: Cell): number {
  const relative = high === low ? 0 : Math.min(DOUBT_COST * 3, (high - low) / 2 / Math.abs(value));
  return relative + (trusted ? 0 : DOUBT_COST);
}

export interface Draft extends Pick<Consensus, "xName" | "rows" | "columns" | "notes"> {
  /** By column, then row. */
  estimates: (Estimate | undefined)[][];
}

/** Lists the cells row by row and sums up their doubt. */
export function consensusOf({ estimates, ...layout }: Draft): Consensus {
  const cells = layout.rows.flatMap((row, rowIndex) =>
    layout.columns.flatMap((column, columnIndex): Cell[] => {
      const estimate = estimates[columnIndex]![rowIndex];
      return estimate ? [{ row, column, rowIndex, columnIndex, ...estimate }] : [];
    }),
  );
  const mads = cells.length === 0 ? [0] : cells.map(({ relativeMad }) => relativeMad);
  const spread = { mean: mean(mads), median: median(mads), max: mads.reduce((a, b) => Math.max(a, b)) };
  return { ...layout, cells, uncertainty: cells.length === 0 ? 1 : mean(cells.map(expectedError)), spread };
}

export function emptyConsensus(): Consensus {
  return consensusOf({ xName: "", rows: [], columns: [], notes: [], estimates: [] });
}
