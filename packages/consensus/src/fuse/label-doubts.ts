// Agreeing on a value says nothing of its labels or its error bars, so the samples lift each doubt on its own evidence.
import { type DoubtCode, doubtsAmong, type Interval, type MeasuredPoint } from "@unchart/table";
import type { ErrorBars } from "../grid.ts";
import { type Comparison, resembles } from "./compare.ts";
import type { Name } from "./names.ts";

/** Of an arm's length: a model that is this near has seen the same arm, and one that is this far has not. */
const SAME_ARM = 0.15;
const OTHER_ARM = 0.5;
/** Of the cell's size. A model's eye is no finer, however short the arm. */
const FINEST = 0.015;

export interface Labelling {
  row: Name;
  series: Name;
  /** The samples give the row the measurement's own number or date. */
  isPlacedAlike: boolean;
  /** The chart prints the series' name. */
  isSeriesPrinted: boolean;
  /** The samples name the series at all. */
  isSeriesSaid: boolean;
}

export function labelDoubts(cell: Comparison, labelling: Labelling): DoubtCode[] {
  const { row, series, isPlacedAlike, isSeriesPrinted, isSeriesSaid } = labelling;
  const has = (code: DoubtCode): boolean => cell.point?.doubts?.includes(code) ?? false;
  // Labels count only on a mark that both sides see.
  const isSeen = resembles(cell);
  const isRowRead = isSeen && row.restsOn === "both";
  const isSeriesRead = isSeen && (series.restsOn === "both" || (series.restsOn === "model" && isSeriesPrinted));
  const isRenamed = cell.point !== undefined && row.restsOn === "model";
  return doubtsAmong([
    has("ambiguous-date") && "ambiguous-date",
    has("x-axis") && !(isSeen && isPlacedAlike) && "x-axis",
    has("unnamed-row") && row.restsOn === "ocr" && "unnamed-row",
    (isRenamed || (has("row-label") && !isRowRead) || (has("unnamed-row") && row.restsOn !== "ocr")) && "row-label",
    has("missing-rows") && !isRowRead && "missing-rows",
    has("unnamed-series") && !isSeriesRead && (isSeriesSaid ? "series-name" : "unnamed-series"),
    has("series-name") && !isSeriesRead && "series-name",
    has("missing-series") && !isSeriesRead && "missing-series",
  ]);
}

/** For each arm that the measurement has, how far off the samples' is, and how long the longer of the two is. */
function armsOf(value: number, measured: Interval, said: Interval): { gap: number; length: number }[] {
  return measured.flatMap((end, side) => {
    const length = Math.max(Math.abs(end - value), Math.abs(said[side]! - value));
    return end === value ? [] : [{ gap: Math.abs(end - said[side]!), length }];
  });
}

export function isErrorBarDoubted(point: MeasuredPoint, said: ErrorBars | undefined, size: number): boolean {
  const { value, errorBar, xErrorBar, doubts } = point;
  const arms = errorBar && said?.errorBar ? armsOf(value, errorBar, said.errorBar) : [];
  if (arms.some(({ gap, length }) => gap > Math.max(OTHER_ARM * length, FINEST * size))) return true;
  const isConfirmed = arms.length > 0 && !xErrorBar && arms.every(({ gap, length }) => gap <= SAME_ARM * length);
  return !isConfirmed && (doubts?.includes("error-bar") ?? false);
}
