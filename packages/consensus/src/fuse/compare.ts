import { isValueDoubted, type MeasuredPoint, median, quantile } from "@unchart/table";
import { MAD_TO_SIGMA, Z_90 } from "../cells.ts";
import { mediansOf } from "../ensemble/ensemble.ts";
import { grainOf, largest } from "../grid.ts";
import type { Panel } from "./panel.ts";

// Shares of a cell's `size`: a model that is this near has seen the same mark.
const CONFIRMS = 0.015;
const RESEMBLES = 0.04;
/** The share of cells in which two sides that see the same chart resemble each other. */
export const AGREEING = 0.6;
// Of gaps that are normal about 0, the median is this many times the lower tercile.
const TERCILE_TO_MEDIAN = 1.57;
// On a log axis of two or three decades, a share of the axis is about this many times that share of the value.
const LOG_SPAN = 6;

/** What the measurement and the samples say of one cell. */
export interface Comparison {
  point: MeasuredPoint | undefined;
  votes: number[];
  /** The samples' median; NaN with too little support. */
  said: number;
  /** The step to which the samples round their values in this series. */
  grain: number;
  /** What the length of the cell's axis is worth. */
  size: number;
  /** How near to the point half the votes lie, as a share of `size`. Infinite unless both sides have the cell. */
  gap: number;
  /** The samples have the row and the series, and none gives a value. */
  isLeftBlank: boolean;
}

export interface Overview {
  /** By column, then row, of the panel's ensemble. */
  cells: Comparison[][];
  /** The model and the measurement see the same chart. */
  agreeing: boolean;
  /** In how many cells they resemble each other. */
  resembling: number;
  /** Of the samples' cells and of the measurement's, the share that the other side has too. */
  samplesCovered: number;
  measurementCovered: number;
  /** From a measured value to the samples' median, as a share of `size`. */
  usualGap: number;
  /** The part of that gap that is the model's, as a standard error. */
  modelError: number;
}

export function confirms({ gap }: Comparison): boolean {
  return gap <= CONFIRMS;
}

export function resembles({ gap }: Comparison): boolean {
  return gap <= RESEMBLES;
}

/** The measurement's own mistakes must not count against the model, so its precision is judged by the closer cells. */
function precisionOf(cells: readonly Comparison[]): Pick<Overview, "usualGap" | "modelError"> {
  const gaps = cells.map(({ point, said, size }) => Math.abs(said - point!.value) / size);
  const isClean = cells.every((cell) => resembles(cell) && !isValueDoubted(cell.point!));
  const usualGap = isClean ? median(gaps) : Math.min(median(gaps), TERCILE_TO_MEDIAN * quantile(gaps, 1 / 3));
  const both = MAD_TO_SIGMA * usualGap;
  const pixels = median(cells.map(({ point, size }) => point!.error / Z_90 / size));
  return { usualGap, modelError: Math.sqrt(Math.max(both ** 2 - pixels ** 2, (both / 2) ** 2)) };
}

function reachOfHalf(votes: readonly number[], value: number): number {
  const distances = votes.map((vote) => Math.abs(vote - value)).sort((a, b) => a - b);
  return distances[(votes.length - 1) >> 1] ?? Infinity;
}

/** The model is told to leave out fitted curves, and is not asked for outliers or the like, so it cannot deny them. */
export function isAskedFor({ mark, heading }: Panel["columns"][number]): boolean {
  return mark !== "fit" && !["outlier", "censored", "at-risk"].includes(heading.statistic);
}

export function compare({ measurement, columns, grid, points, ensemble }: Panel, minSupport: number): Overview {
  const medians = mediansOf(ensemble, minSupport);
  const axisOf = (column: number): number => columns[column]?.axis ?? 0;
  // Numbers at risk are counts, and not on the value axis.
  const sizes = grid.values.map((values, column) =>
    columns[column]!.heading.statistic === "at-risk" ? 0 : largest(values),
  );
  const cells = ensemble.votes.map((series, column) => {
    const axisSize = largest(sizes.filter((_, other) => axisOf(other) === axisOf(column))) || 1;
    const isLog = measurement.frame?.valueScales[axisOf(column)]?.log;
    const grain = grainOf(series.flat());
    const isListed = ensemble.columns[column]!.spellings.length > 0;
    return series.map((votes, row): Comparison => {
      const [point, said] = [points[column]?.[row], medians[column]![row]!];
      const size = isLog ? Math.min(axisSize, LOG_SPAN * Math.abs(point?.value ?? said)) || axisSize : axisSize;
      return {
        point,
        votes,
        said,
        grain,
        size,
        gap: point ? reachOfHalf(votes, point.value) / size : Infinity,
        isLeftBlank: isListed && votes.length === 0 && ensemble.rows[row]!.spellings.length > 0,
      };
    });
  });
  const all = cells.flat();
  const shared = all.filter(({ gap }) => gap < Infinity);
  const said = all.filter((cell) => !Number.isNaN(cell.said));
  // A series that neither the legend nor a sample knows is likely a shadow or a rule.
  const attested = cells.filter(
    (series, column) =>
      (columns[column]?.named && isAskedFor(columns[column])) || series.some(({ votes }) => votes.length > 0),
  );
  const compared = said.filter(({ point }) => point);
  const resembling = shared.filter(resembles).length;
  const samplesCovered = compared.length / (said.length || 1);
  const measurementCovered = shared.length / (attested.flat().filter(({ point }) => point).length || 1);
  const overlap = Math.max(measurementCovered, samplesCovered);
  const agreeing = compared.length > 0 && Math.min(overlap, resembling / shared.length) >= AGREEING;
  return { cells, agreeing, resembling, samplesCovered, measurementCovered, ...precisionOf(compared) };
}
