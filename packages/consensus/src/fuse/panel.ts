import {
  type Column,
  columnsOf,
  type MeasuredPoint,
  type MeasuredSeries,
  type Measurement,
  rowsOf,
  type Table,
} from "@unchart/table";
import { type Alignment, align } from "../align/align.ts";
import { NOISE } from "../align/columns.ts";
import { likeness } from "../align/labels.ts";
import { addAligned, type Cluster, type Ensemble, referenceOf } from "../ensemble/ensemble.ts";
import { type ErrorBars, type Grid, gridOf, identityOf, type Label, tidy, UNMATCHED } from "../grid.ts";
import { stack, unstack } from "./stacks.ts";

// A sample is taken to mean a stack otherwise only when that fits this many times better.
const PLAIN_ADVANTAGE = 3;
// Short names such as "0 h" and "12 h" are half alike by chance.
const SAME_NAME = 0.7;

/** How one sample had to be changed to lie on the measurement. */
export interface Mend {
  factor: number;
  restacked: boolean;
  /** Its series carry each other's names. */
  swapped: boolean;
  /** Its values belong to other rows than their labels say. */
  shifted: boolean;
}

/** Samples laid over a measurement, whose rows and columns are the first of the ensemble's. */
export interface Panel {
  measurement: Measurement;
  /** The measurement's series, with a column for each statistic. */
  columns: Column<MeasuredSeries>[];
  grid: Grid;
  /** By column, then row. */
  points: (MeasuredPoint | undefined)[][];
  /** The share of points that the measurement has no doubt of. */
  vouched: number;
  ensemble: Ensemble;
  /** One for each member of the ensemble. */
  mends: Mend[];
}

/** Whether the measurement is sure of enough points for its word on the whole table to count. */
export function isVouched({ vouched }: Panel): boolean {
  return vouched >= 0.5;
}

export function openPanel(measurement: Measurement): Panel {
  const table = { ...measurement.table, series: columnsOf(measurement.table.series) };
  const grid = gridOf(table);
  const rows = rowsOf(table);
  const all = table.series.flatMap(({ points }) => points);
  const seed = (name: Label): Cluster => ({ name, spellings: [] });
  return {
    measurement,
    columns: table.series,
    grid,
    points: table.series.map((_, column) => rows.map(({ points }) => points[column])),
    vouched: all.filter(({ doubts }) => !doubts?.length).length / all.length,
    ensemble: {
      rows: grid.rows.map(seed),
      columns: grid.columns.map(seed),
      votes: grid.values.map((values) => values.map(() => [])),
      errorBars: [],
      members: [],
    },
    mends: [],
  };
}

/** The samples' own rows and columns, with the measurement in the place of their medians wherever it has a say. */
function anchoredReference({ grid, ensemble }: Panel): Grid {
  const { rows, columns, values } = referenceOf(ensemble);
  const measuredOr = (value: number, column: number, row: number): number => {
    const measured = grid.values[column]?.[row] ?? Number.NaN;
    return Number.isNaN(measured) ? value : measured;
  };
  return {
    xName: grid.xName,
    rows: rows.map((label, row) => grid.rows[row] ?? label),
    columns: columns.map((label, column) => grid.columns[column] ?? label),
    values: values.map((series, column) => series.map((value, row) => measuredOr(value, column, row))),
  };
}

/** Bars stand at labels, however those were misread. A line's points may be listed by the model at any x. */
function freeXOf({ rows, table }: Measurement): "curves" | "scatter" | false | undefined {
  const { mark } = table.series.find((series) => series.mark !== "fit") ?? table.series[0]!;
  if (rows === "free") return mark === "point" ? "scatter" : "curves";
  return ["bar", "box", "tile"].includes(mark) ? false : undefined;
}

function bestAlignment(panel: Panel, own: Grid): Alignment & Pick<Mend, "restacked"> {
  const { stacked, table } = panel.measurement;
  const reference = anchoredReference(panel);
  const freeX = freeXOf(panel.measurement);
  const plain = align(reference, own, freeX);
  const mayBeStack = own.columns.length > 1 && (stacked || table.series[0]!.mark === "area");
  if (!mayBeStack || plain.misfit < NOISE * PLAIN_ADVANTAGE) return { ...plain, restacked: false };
  const variants = stacked ? [unstack(plain.grid)] : [stack(plain.grid, false), stack(plain.grid, true)];
  const [rival] = variants.map((grid) => align(reference, grid, freeX)).sort((a, b) => a.misfit - b.misfit);
  return rival!.misfit * PLAIN_ADVANTAGE < plain.misfit
    ? { ...rival!, turned: plain.turned, restacked: true }
    : { ...plain, restacked: false };
}

/** How many labels have a twin in the reference, yet were matched with another. */
function countDisplaced(reference: readonly Label[], labels: readonly Label[], matching: readonly number[]): number {
  const known = new Set(reference.map(identityOf));
  return labels.filter((label, index) => {
    const partner = reference[matching[index]!];
    return partner && known.has(identityOf(label)) && identityOf(partner) !== identityOf(label);
  }).length;
}

/** Whether a sample's name for a series is more like the printed name of another one. */
function namesAnother({ grid, columns }: Panel, name: Label, partner: number): boolean {
  const alike = grid.columns.map((printed, column) => (columns[column]!.named ? likeness(printed, name) : 0));
  return Math.max(...alike) > Math.max(SAME_NAME, (alike[partner] ?? 0) + 0.1);
}

export function addToPanel(panel: Panel, table: Table): void {
  const own = gridOf(table);
  const { grid, factor, restacked, ...alignment } = bestAlignment(panel, own);
  const shifted = countDisplaced(panel.grid.rows, grid.rows, alignment.rows) > grid.rows.length / 2;
  const swapped = grid.columns.some((name, index) => namesAnother(panel, name, alignment.columns[index]!));
  panel.mends.push({ factor, restacked, swapped, shifted });
  // The row that a shift pushes off the end was made up to fill the gap.
  const mend = (value: number, row: number): number =>
    shifted && alignment.rows[row] === UNMATCHED ? Number.NaN : factor === 1 ? value : tidy(value * factor);
  const values = grid.values.map((series) => series.map(mend));
  const scaled = (bars: ErrorBars | undefined): ErrorBars | undefined =>
    bars?.errorBar ? { ...bars, errorBar: [tidy(bars.errorBar[0] * factor), tidy(bars.errorBar[1] * factor)] } : bars;
  const errorBars = grid.errorBars?.map((series) => series.map(scaled));
  addAligned(panel.ensemble, table, { ...alignment, grid: { ...grid, values, errorBars } });
}
