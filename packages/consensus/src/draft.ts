import {
  type Cell,
  type Consensus,
  columnName,
  fillRowX,
  type Heading,
  kindOfMarks,
  mean,
  median,
  type SeriesInfo,
} from "@unchart/table";
import { type Estimate, relativeError } from "./cells.ts";

// How wrong a doubted cell tends to be, on the scale of relative error.
const DOUBT_COST = 0.1;

export type DraftSeries = Omit<SeriesInfo, "columns">;

export interface DraftColumn extends Omit<Heading, "series"> {
  /** The columns of one series share this very object. */
  series: DraftSeries;
}

/** A consensus before its cells are listed. */
export interface Draft extends Pick<Consensus, "kind" | "xName" | "rows" | "notes"> {
  columns: DraftColumn[];
  /** By column, then row. */
  estimates: (Estimate | undefined)[][];
  /** What the model has earned on this chart. Each unit halves the cost of a cell that is not trusted. */
  credit?: number | undefined;
}

function seriesOf(columns: readonly DraftColumn[]): SeriesInfo[] {
  const indexes = new Map<DraftSeries, number[]>();
  for (const [index, { series }] of columns.entries()) indexes.set(series, [...(indexes.get(series) ?? []), index]);
  return [...indexes].map(([series, own]) => ({ ...series, columns: own }));
}

/** Lists the cells row by row and sums up their doubt. */
export function consensusOf({ kind: stated, xName, rows, notes, columns, estimates, credit = 0 }: Draft): Consensus {
  const names = columns.map((column) => columnName({ ...column, series: column.series.name }));
  const listed: Cell[] = [];
  rows.forEach((row, rowIndex) => {
    columns.forEach(({ series, statistic }, columnIndex) => {
      const estimate = estimates[columnIndex]![rowIndex];
      const place = { row, column: names[columnIndex]!, rowIndex, columnIndex, series: series.name, statistic };
      if (estimate) listed.push(Object.assign(place, estimate));
    });
  });
  const cells = fillRowX(listed, rows, xName);
  const series = seriesOf(columns);
  const kind = stated ?? kindOfMarks(series.flatMap(({ mark }) => mark ?? []));
  const mads = cells.length === 0 ? [0] : cells.map(({ relativeMad }) => relativeMad);
  const spread = { mean: mean(mads), median: median(mads), max: mads.reduce((a, b) => Math.max(a, b)) };
  const doubtCost = DOUBT_COST / 2 ** credit;
  const expectedError = (cell: Cell): number => relativeError(cell) + (cell.trusted ? 0 : doubtCost);
  const uncertainty = cells.length === 0 ? 1 : mean(cells.map(expectedError));
  return { ...(kind && { kind }), xName, rows, columns: names, series, notes, cells, uncertainty, spread };
}

export function emptyConsensus(): Consensus {
  return consensusOf({ xName: "", rows: [], columns: [], notes: [], estimates: [] });
}
