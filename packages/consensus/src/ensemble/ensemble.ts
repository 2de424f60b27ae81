import type { ChartKind, Table } from "@unchart/table";
import { type Alignment, align } from "../align/align.ts";
import { type ErrorBars, type Grid, gridOf, type Label, type Matching, tidy, UNMATCHED } from "../grid.ts";

/** One row or column, as the samples spelled it. */
export interface Cluster {
  /** One per sample that has it, in the samples' order. */
  spellings: Label[];
  /** The commonest spelling; of equals, the first. */
  name: Label;
}

/** Aligned samples. It only grows, so an index into `rows` or `columns` keeps its meaning. */
export interface Ensemble {
  rows: Cluster[];
  columns: Cluster[];
  /** By column, then row: the values given, in ascending order. */
  votes: number[][][];
  /** By column, then row, and sparse: the error bars that came with those values. */
  errorBars: ErrorBars[][][];
  members: { xName: string; kind: ChartKind | undefined; turned: boolean; rows: number[]; columns: number[] }[];
}

type Placement = Pick<Alignment, "grid" | "turned" | "rows" | "columns">;

export function emptyEnsemble(): Ensemble {
  return { rows: [], columns: [], votes: [], errorBars: [], members: [] };
}

/** The first of the items whose key is the commonest. */
export function commonest<T>(items: readonly T[], keyOf: (item: T) => string): T | undefined {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return items.find((item) => counts.get(keyOf(item)) === most);
}

/** The median of sorted votes. Between two camps far apart it takes one, since their mean is nobody's reading. */
function middleOf(votes: readonly number[]): number {
  if (votes.length === 0) return Number.NaN;
  const below = votes[(votes.length - 1) >> 1]!;
  const above = votes[votes.length >> 1]!;
  if (below === above) return below;
  if (below * above > 0 && Math.max(below / above, above / below) > 3) return above > 0 ? above : below;
  return tidy((below + above) / 2, 15);
}

function join(clusters: Cluster[], labels: readonly Label[], matching: Matching): number[] {
  return labels.map((label, index) => {
    if (matching[index] === UNMATCHED) return clusters.push({ spellings: [label], name: label }) - 1;
    const cluster = clusters[matching[index]!]!;
    cluster.spellings.push(label);
    if (label.text !== cluster.name.text) {
      const { key } = commonest(cluster.spellings, (spelling) => spelling.key)!;
      cluster.name = commonest(
        cluster.spellings.filter((spelling) => spelling.key === key),
        ({ text }) => text,
      )!;
    }
    return matching[index]!;
  });
}

/** Every cluster, supported or not, as a grid to align the next sample with. */
export function referenceOf({ rows, columns, votes }: Ensemble): Grid {
  return {
    xName: "",
    rows: rows.map(({ name }) => name),
    columns: columns.map(({ name }) => name),
    values: votes.map((column) => column.map(middleOf)),
  };
}

export function insertSorted(votes: number[], value: number): void {
  let place = votes.length;
  for (; place > 0 && votes[place - 1]! > value; place--) votes[place] = votes[place - 1]!;
  votes[place] = value;
}

/** Counts a sample's values and spellings where its alignment puts them. */
export function addAligned(
  ensemble: Ensemble,
  { xName, kind }: Table,
  { grid, turned, ...matchings }: Placement,
): void {
  const rows = join(ensemble.rows, grid.rows, matchings.rows);
  const columns = join(ensemble.columns, grid.columns, matchings.columns);
  ensemble.columns.forEach((_, column) => {
    ensemble.votes[column] ??= [];
    while (ensemble.votes[column].length < ensemble.rows.length) ensemble.votes[column].push([]);
  });
  grid.values.forEach((values, column) => {
    const votes = ensemble.votes[columns[column]!]!;
    for (let row = 0; row < values.length; row++) {
      if (!Number.isNaN(values[row])) insertSorted(votes[rows[row]!]!, values[row]!);
    }
  });
  grid.errorBars?.forEach((own, column) => {
    const given = ensemble.errorBars[columns[column]!] ?? [];
    ensemble.errorBars[columns[column]!] = given;
    own.forEach((bars, row) => {
      if (bars && !Number.isNaN(grid.values[column]![row])) given[rows[row]!] = [...(given[rows[row]!] ?? []), bars];
    });
  });
  ensemble.members.push({ xName, kind, turned, rows, columns });
}

export function addToEnsemble(ensemble: Ensemble, table: Table): void {
  const grid = gridOf(table);
  const unmatched = (labels: readonly Label[]): Matching => labels.map(() => UNMATCHED);
  const placement =
    ensemble.members.length === 0
      ? { grid, turned: false, rows: unmatched(grid.rows), columns: unmatched(grid.columns) }
      : align(referenceOf(ensemble), grid);
  addAligned(ensemble, table, placement);
}

/** By column, then row: each cell's median, or NaN where too few samples gave a value. */
export function mediansOf({ votes, members }: Ensemble, minSupport: number): number[][] {
  // The allowance lets 0.33 and 0.3333 stand for a third.
  const needed = members.length * minSupport - 0.01;
  return votes.map((column) => column.map((cell) => (cell.length >= needed ? middleOf(cell) : Number.NaN)));
}
