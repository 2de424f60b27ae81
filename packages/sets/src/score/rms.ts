// Relative mapping similarity (Liu et al., DePlot, arXiv 2212.10505): cells are paired by their labels, and each
// pair earns its labels' similarity times its values'.
import { labelSimilarity, sum } from "@unchart/table";
import { bestPairs, type Pair } from "./assignment.ts";
import type { Entry, Sheet } from "./sheet.ts";

/** Labels that are no more alike than this, and values at least this far apart, earn nothing. */
const LEAST_SIMILARITY = 0.5;
const MOST_ERROR = 0.1;

interface Cell extends Entry {
  row: number;
  column: number;
}

/** Points of the strict score, which with it sum to 100. */
export interface Loss {
  value: number;
  label: number;
  missing: number;
  extra: number;
}

export interface Strict {
  strict: number;
  loss: Loss;
  /** Every value that was read, with the true one if it has a partner. */
  found: { entry: Entry; truth: number | undefined }[];
  /** The largest magnitude in the true table. */
  size: number;
}

function plain(label: string): string {
  return label.trim().toLowerCase().replaceAll("−", "-");
}

function textCredit(a: string, b: string): number {
  const similarity = labelSimilarity(a, b);
  return similarity > LEAST_SIMILARITY ? similarity : 0;
}

function valueCredit(error: number): number {
  return Math.abs(error) < MOST_ERROR ? 1 - Math.abs(error) : 0;
}

/**
 * As the self-ensembling paper computes it: row and column are compared as one text, an empty cell reads as 0,
 * a true 0 accepts anything, and both tables have a title that matches.
 */
export function publishedF1(truth: Sheet, read: Sheet): number {
  const [wanted = [], given = []] = [truth, read].map(({ rows, columns, entries }) =>
    rows.flatMap((rowName, row) =>
      columns.map((name, column) => ({
        key: `${plain(rowName)} ${plain(name)}`,
        value: entries[row]![column]?.value ?? 0,
      })),
    ),
  );
  const earned = bestPairs(wanted, given, (a, b) => textCredit(a.key, b.key)).map(
    ({ first, second, weight }) => weight * (first.value === 0 ? 1 : valueCredit(second.value / first.value - 1)),
  );
  return given.length === 0 ? 0 : (200 * (sum(earned) + 1)) / (wanted.length + given.length + 2);
}

/** By true label, then read one. Two numbers are the same label or not at all. */
function labelCredits(wanted: readonly string[], given: readonly string[]): number[][] {
  const [first = [], second = []] = [wanted, given].map((labels) =>
    labels.map(plain).map((text) => ({ text, number: text === "" ? Number.NaN : Number(text) })),
  );
  return first.map((a) =>
    second.map((b) =>
      Number.isFinite(a.number) && Number.isFinite(b.number)
        ? Number(a.number === b.number)
        : textCredit(a.text, b.text),
    ),
  );
}

function cellsOf({ entries }: Sheet): Cell[] {
  return entries.flatMap((cells, row) => cells.flatMap((entry, column) => (entry ? [{ ...entry, row, column }] : [])));
}

function unpaired(cells: readonly Cell[], pairs: readonly Pair<Cell, Cell>[]): Cell[] {
  const paired = new Set(pairs.flatMap(({ first, second }) => [first, second]));
  return cells.filter((cell) => !paired.has(cell));
}

/** With no gifts: row and column must each match, and empty cells are no cells. A lone series needs no name. */
export function strictF1(truth: Sheet, read: Sheet): Strict {
  const [wanted, given] = [cellsOf(truth), cellsOf(read)];
  const size = wanted.reduce((most, { value }) => Math.max(most, Math.abs(value)), 0) || 1;
  const rows = labelCredits(truth.rows, read.rows);
  const isLone = truth.columns.length === 1 && read.columns.length === 1;
  const columns = isLone ? [[1]] : labelCredits(truth.columns, read.columns);
  // A true 0 has no relative error, so it takes values within 1% of the table's size.
  const credit = (a: Cell, b: Cell): number => valueCredit((b.value - a.value) / (a.value || size * MOST_ERROR));
  const pairs = bestPairs(wanted, given, (a, b) => rows[a.row]![b.row]! * columns[a.column]![b.column]!);
  const [lost, spare] = [unpaired(wanted, pairs), unpaired(given, pairs)];
  // The right value in the right row or column has only lost its other label.
  const misnamed = bestPairs(lost, spare, (a, b) =>
    rows[a.row]![b.row]! + columns[a.column]![b.column]! > 0 ? credit(a, b) : 0,
  ).length;
  const cellWorth = 100 / (wanted.length + given.length || 1);
  const labelled = sum(pairs.map(({ weight }) => weight));
  const earned = sum(pairs.map(({ first, second, weight }) => weight * credit(first, second)));
  return {
    strict: 2 * earned * cellWorth,
    loss: {
      value: 2 * (labelled - earned) * cellWorth,
      label: 2 * (pairs.length - labelled + misnamed) * cellWorth,
      missing: (lost.length - misnamed) * cellWorth,
      extra: (spare.length - misnamed) * cellWorth,
    },
    found: [
      ...pairs.map(({ first, second }) => ({ entry: second, truth: first.value })),
      ...spare.map((entry) => ({ entry, truth: undefined })),
    ],
    size,
  };
}
