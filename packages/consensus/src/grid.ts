import {
  decimalYearOf,
  type Heading,
  headingOf,
  hoursOf,
  labelValue,
  normaliseLabel,
  type Point,
  type RowX,
  rowsOf,
  type Series,
  type Table,
} from "@unchart/table";

export interface Label {
  text: string;
  /** The text without differences that do not matter. A column's is that of its series' name. */
  key: string;
  /** Set when the label is a number, a date or a time of day. */
  value: number | undefined;
  /** A row's, where its table states one beside the label. */
  xDate?: string | undefined;
  /** What a column holds, and what its table says of its series. */
  about?: Heading & Pick<Series, "mark" | "unit">;
}

export type ErrorBars = Pick<Point, "errorBar" | "xErrorBar">;

/** A table as rows and columns, for aligning. */
export interface Grid {
  xName: string;
  rows: Label[];
  columns: Label[];
  /** By column, then row. NaN where there is no value. */
  values: number[][];
  /** Shaped like `values`. Absent when the table has none. */
  errorBars?: (ErrorBars | undefined)[][] | undefined;
}

/** For each row or column of one grid, its index in another, or `UNMATCHED`. */
export type Matching = number[];
export const UNMATCHED = -1;

export function labelOf(text: string): Label {
  return { text, key: normaliseLabel(text), value: labelValue(text) ?? hoursOf(text) };
}

function rowLabelOf(text: string, { xDate, xValue }: RowX): Label {
  const label = labelOf(text);
  if (xDate !== undefined) return { ...label, xDate, value: decimalYearOf(xDate) ?? hoursOf(xDate) };
  return xValue === undefined ? label : { ...label, value: xValue };
}

function columnLabelOf({ name, mark, unit, heading = headingOf(name) }: Series & { heading?: Heading }): Label {
  return { ...labelOf(heading.series), text: name, about: { ...heading, mark, unit } };
}

/** What two labels that mean the same have in common. */
export function identityOf({ value, key }: Label): number | string {
  return value ?? key;
}

/** What is left of a label when OCR's commonest slips, spaces and punctuation, are set aside. */
export function letters({ key }: Label): string {
  return key.replace(/[^\p{L}\p{N}]/gu, "");
}

// Every decision walks all samples again, and reading their labels is most of that work.
const grids = new WeakMap<Table, Grid>();

export function gridOf(table: Table): Grid {
  const known = grids.get(table);
  if (known) return known;
  const rows = rowsOf(table);
  const grid: Grid = {
    xName: table.xName,
    rows: rows.map(({ x, points }) => rowLabelOf(x, points.find((point) => point)!)),
    columns: table.series.map(columnLabelOf),
    values: table.series.map((_, column) => rows.map(({ points }) => points[column]?.value ?? Number.NaN)),
  };
  const hasBars = (point: Point | undefined): boolean => Boolean(point?.errorBar ?? point?.xErrorBar);
  if (table.series.some(({ points }) => points.some(hasBars)))
    grid.errorBars = table.series.map((_, column) =>
      rows.map(({ points }) => (hasBars(points[column]) ? points[column] : undefined)),
    );
  grids.set(table, grid);
  return grid;
}

export function transpose({ rows, columns, values, errorBars }: Grid): Grid {
  const turn = <T>(byColumn: T[][]): T[][] => rows.map((_, row) => byColumn.map((column) => column[row]!));
  return { xName: "", rows: columns, columns: rows, values: turn(values), errorBars: errorBars && turn(errorBars) };
}

/** The powers of ten that a double holds exactly. */
const POWERS = Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));

/** The double nearest to a whole number of units of 10 to the power. Going through text gives the same, slowly. */
export function decimal(units: number, power: number): number {
  const scale = POWERS[Math.abs(power)];
  if (scale === undefined) return Number(`${units}e${power}`);
  return (power < 0 ? units / scale : units * scale) + 0;
}

/** Drops the noise that arithmetic leaves in a value's last digits. */
export function tidy(value: number, digits = 12): number {
  const power = Math.floor(Math.log10(Math.abs(value))) + 1 - digits;
  return Math.abs(power) < 300 ? decimal(Math.round(value / decimal(1, power)), power) : value;
}

export function present(values: readonly number[]): number[] {
  return values.filter((value) => !Number.isNaN(value));
}

/** The largest magnitude, or 0 for no values. */
export function largest(values: readonly number[]): number {
  let top = 0;
  for (let index = 0; index < values.length; index++) {
    const size = Math.abs(values[index]!);
    if (size > top) top = size;
  }
  return top;
}

/** The coarsest round step, such as 5 or 0.1, that all the values are multiples of; 0 past four digits. */
export function grainOf(values: readonly number[]): number {
  const top = Math.floor(Math.log10(largest(values)));
  const steps = Number.isFinite(top)
    ? [0, 1, 2, 3].flatMap((down) => [decimal(5, top - down), decimal(1, top - down)])
    : [];
  return steps.find((step) => values.every((value) => Math.abs(value / step - Math.round(value / step)) < 1e-6)) ?? 0;
}

export function matchedCount(matching: Matching): number {
  return matching.filter((index) => index !== UNMATCHED).length;
}

export interface Pairing {
  from: number;
  to: number;
  cost: number;
}

/** Adds pairs to the matching, cheapest first, using nothing twice. */
export function matchCheapest(matching: Matching, pairs: Pairing[]): Matching {
  const taken = new Set(matching);
  for (const { from, to } of pairs.sort((a, b) => a.cost - b.cost)) {
    if (matching[from] !== UNMATCHED || taken.has(to)) continue;
    matching[from] = to;
    taken.add(to);
  }
  return matching;
}
