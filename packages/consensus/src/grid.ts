import { labelValue, normaliseLabel, rowsOf, type Table } from "@unchart/table";

export interface Label {
  text: string;
  /** The text without differences that do not matter. */
  key: string;
  /** Set when the label is a number or a date. */
  value: number | undefined;
}

/** A table as rows and columns, for aligning. */
export interface Grid {
  xName: string;
  rows: Label[];
  columns: Label[];
  /** By column, then row. NaN where there is no value. */
  values: number[][];
}

/** For each row or column of one grid, its index in another, or `UNMATCHED`. */
export type Matching = number[];
export const UNMATCHED = -1;

export function labelOf(text: string): Label {
  return { text, key: normaliseLabel(text), value: labelValue(text) };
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
    rows: rows.map(({ x }) => labelOf(x)),
    columns: table.series.map(({ name }) => labelOf(name)),
    values: table.series.map((_, column) => rows.map(({ points }) => points[column]?.value ?? Number.NaN)),
  };
  grids.set(table, grid);
  return grid;
}

export function transpose({ rows, columns, values }: Grid): Grid {
  return { xName: "", rows: columns, columns: rows, values: rows.map((_, row) => values.map((of) => of[row]!)) };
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
