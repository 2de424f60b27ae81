import { type MeasuredPoint, median } from "@unchart/table";
import { mediansOf } from "../ensemble/ensemble.ts";
import { largest } from "../grid.ts";
import type { Panel } from "./panel.ts";

// Shares of a cell's `size`: a model that is this near has seen the same mark.
const CONFIRMS = 0.015;
const RESEMBLES = 0.04;
// On a log axis of two or three decades, a share of the axis is about this many times that share of the value.
const LOG_SPAN = 6;

/** What the measurement and the samples say of one cell. */
export interface Comparison {
  point: MeasuredPoint | undefined;
  votes: number[];
  /** The samples' median; NaN with too little support. */
  said: number;
  /** What the length of the cell's axis is worth. */
  size: number;
  /** From the point to the nearest vote, as a share of `size`. Infinite unless both sides have the cell. */
  gap: number;
}

export interface Overview {
  /** By column, then row, of the panel's ensemble. */
  cells: Comparison[][];
  /** Of the cells that both sides have, the share in which they resemble each other. */
  agreement: number;
  /** Of the samples' cells and of the measurement's, the share that the other side has too. */
  samplesCovered: number;
  measurementCovered: number;
  /** The median gap: how precise the model is on this chart. */
  usualGap: number;
}

export function confirms({ gap }: Comparison): boolean {
  return gap <= CONFIRMS;
}

export function resembles({ gap }: Comparison): boolean {
  return gap <= RESEMBLES;
}

export function compare({ measurement, grid, points, ensemble }: Panel, minSupport: number): Overview {
  const medians = mediansOf(ensemble, minSupport);
  const axisOf = (column: number): number => measurement.table.series[column]?.axis ?? 0;
  const sizes = grid.values.map(largest);
  const cells = ensemble.votes.map((series, column) => {
    const axisSize = largest(sizes.filter((_, other) => axisOf(other) === axisOf(column))) || 1;
    const isLog = measurement.frame?.valueScales[axisOf(column)]?.log;
    return series.map((votes, row): Comparison => {
      const [point, said] = [points[column]?.[row], medians[column]![row]!];
      const size = isLog ? Math.min(axisSize, LOG_SPAN * Math.abs(point?.value ?? said)) || axisSize : axisSize;
      const nearest = point ? Math.min(...votes.map((vote) => Math.abs(vote - point.value))) : Infinity;
      return { point, votes, said, size, gap: nearest / size };
    });
  });
  const all = cells.flat();
  const shared = all.filter(({ gap }) => gap < Infinity);
  const said = all.filter((cell) => !Number.isNaN(cell.said));
  // A series that neither the legend nor a sample knows is likely a shadow or a rule.
  const attested = cells.filter(
    (series, column) => measurement.table.series[column]?.named || series.some(({ votes }) => votes.length > 0),
  );
  return {
    cells,
    agreement: shared.filter(resembles).length / (shared.length || 1),
    samplesCovered: said.filter(({ point }) => point).length / (said.length || 1),
    measurementCovered: shared.length / (attested.flat().filter(({ point }) => point).length || 1),
    usualGap: median(shared.map(({ gap }) => gap)),
  };
}
