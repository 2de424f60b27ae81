import type { ChartKind } from "@unchart/table";
import { type Grid, type Label, transpose } from "../grid.ts";
import { agreedErrorBars, agreedKind, agreedSeries } from "./attributes.ts";
import { type Cluster, commonest, type Ensemble, mediansOf } from "./ensemble.ts";
import { agreedOrder } from "./order.ts";

/** What the samples say together. */
export interface Tally {
  grid: Grid;
  /** Shaped like the grid's values: every value that was given for a cell, in ascending order. */
  votes: number[][][];
  tables: number;
  kind: ChartKind | undefined;
}

/** Each cluster's commonest spelling, but none that a surer cluster has unless a sample used it twice. */
function namesOf(clusters: readonly Cluster[]): Label[] {
  const backing = ({ spellings, name }: Cluster): number => spellings.filter(({ key }) => key === name.key).length;
  return clusters.map((cluster) => {
    const isTaken = ({ key, about }: Label): boolean =>
      clusters.some(
        (other) =>
          other.name.key === key &&
          other.name.about?.statistic === about?.statistic &&
          backing(other) > backing(cluster),
      );
    if (!isTaken(cluster.name)) return cluster.name;
    return (
      commonest(
        cluster.spellings.filter((label) => !isTaken(label)),
        ({ key }) => key,
      ) ?? cluster.name
    );
  });
}

function transposeTally({ grid, votes, ...rest }: Tally): Tally {
  return { grid: transpose(grid), votes: grid.rows.map((_, row) => votes.map((column) => column[row]!)), ...rest };
}

/** The supported rows and columns, in the chart's order and facing the way that most samples do. */
export function tally(ensemble: Ensemble, minSupport: number): Tally | undefined {
  const { members, rows, columns, votes } = ensemble;
  if (members.length === 0) return undefined;
  const medians = mediansOf(ensemble, minSupport);
  const keptRows = agreedOrder(
    members.map((member) => member.rows),
    (row) => rows[row]!.name,
  ).filter((row) => medians.some((column) => !Number.isNaN(column[row])));
  const keptColumns = agreedOrder(
    members.map((member) => member.columns),
    (column) => columns[column]!.name,
  ).filter((column) => medians[column]!.some((value) => !Number.isNaN(value)));
  if (keptRows.length === 0) return undefined;
  const upright: Tally = {
    grid: {
      xName: "",
      rows: keptRows.map((row) => rows[row]!.name),
      columns: namesOf(keptColumns.map((column) => columns[column]!)).map((name, index) => ({
        ...name,
        about: name.about && { ...name.about, ...agreedSeries(columns[keptColumns[index]!]!) },
      })),
      values: keptColumns.map((column) => keptRows.map((row) => medians[column]![row]!)),
      errorBars:
        ensemble.errorBars.length === 0
          ? undefined
          : keptColumns.map((column) => keptRows.map((row) => agreedErrorBars(ensemble, column, row))),
    },
    votes: keptColumns.map((column) => keptRows.map((row) => votes[column]![row]!)),
    tables: members.length,
    kind: agreedKind(ensemble),
  };
  const turn = members.filter(({ turned }) => turned).length > members.length / 2;
  const facing = turn ? transposeTally(upright) : upright;
  const xNames = members.filter(({ turned }) => turned === turn).map(({ xName }) => xName);
  facing.grid.xName = commonest(xNames, (name) => name) ?? "";
  return facing;
}
