// Lays the fused estimates out as a table, with their names, dates, error bars and the doubts about those.
import { type Consensus, xOf } from "@unchart/table";
import { dividedBy, type Estimate, withDoubts, withSaidErrorBars } from "../cells.ts";
import { statedDates } from "../conclude.ts";
import { consensusOf, type DraftColumn } from "../draft.ts";
import { agreedErrorBars, agreedKind, agreedSeries } from "../ensemble/attributes.ts";
import { commonest } from "../ensemble/ensemble.ts";
import { mergeOrders } from "../ensemble/order.ts";
import { identityOf } from "../grid.ts";
import { isPrinted, measuredColumns, saidColumn } from "../series.ts";
import type { Comparison } from "./compare.ts";
import { isErrorBarDoubted, labelDoubts } from "./label-doubts.ts";
import { type Name, namesOf } from "./names.ts";
import type { Panel } from "./panel.ts";

export interface Fused {
  /** These two are by column, then row, of the panel's ensemble. */
  cells: readonly Comparison[][];
  estimates: (Estimate | undefined)[][];
  /** The measured values are divided by this. */
  factor: number;
  /** Takes the model's reading of labels on trust. */
  isLiterate: boolean;
  credit: number;
  notes: string[];
}

/** One for each column of the ensemble. A measured series takes its name from the first column that the samples have. */
function describeColumns({ measurement, columns: measured, ensemble }: Panel, names: readonly Name[]): DraftColumn[] {
  const columns = measuredColumns(measured, measurement);
  for (const series of new Set(columns.map((column) => column.series))) {
    const said = columns.findIndex(
      (column, index) => column.series === series && ensemble.columns[index]!.spellings.length > 0,
    );
    if (said < 0) continue;
    const { unit } = agreedSeries(ensemble.columns[said]!);
    series.name = names[said]!.text;
    series.named ||= isPrinted(series.name, measurement);
    if (series.unit === undefined && unit && isPrinted(unit, measurement)) series.unit = unit;
  }
  for (const cluster of ensemble.columns.slice(measured.length)) {
    const about = cluster.name.about && { ...cluster.name.about, ...agreedSeries(cluster) };
    columns.push(saidColumn({ ...cluster.name, about }, columns, measurement));
  }
  return columns;
}

/** A forest plot has the marks of a scatter plot, so the model may know better where the measurement does not say. */
function kindOf({ measurement, ensemble }: Panel): Consensus["kind"] {
  const said = agreedKind(ensemble);
  return measurement.kind ?? (said === "forest" || said === "survival" ? said : undefined);
}

export function assemble(panel: Panel, { cells, estimates, factor, isLiterate, credit, notes }: Fused): Consensus {
  const { grid, ensemble, measurement } = panel;
  const names = namesOf(panel, isLiterate);
  const described = describeColumns(panel, names.columns);
  const orders = [[...grid.rows.keys()], ...ensemble.members.map(({ rows }) => rows)];
  const rows = mergeOrders(orders, (row) => grid.rows[row] ?? ensemble.rows[row]!.name).filter((row) =>
    estimates.some((series) => series[row]),
  );
  const columns = [...estimates.keys()].filter((column) => estimates[column]!.some(Boolean));
  const saidDates = statedDates(
    ensemble.rows.map(({ name }) => name),
    measurement,
  );

  function estimateAt(column: number, row: number): Estimate | undefined {
    const [estimate, cell] = [estimates[column]![row], cells[column]![row]!];
    if (!estimate) return undefined;
    const { point, size } = cell;
    const doubts = labelDoubts(cell, {
      row: names.rows[row]!,
      series: names.columns[column]!,
      isPlacedAlike: ensemble.rows[row]!.spellings.some(
        (said) => grid.rows[row] && identityOf(said) === identityOf(grid.rows[row]),
      ),
      isSeriesPrinted: described[column]!.series.named,
      isSeriesSaid: ensemble.columns[column]!.spellings.some(({ text }) => text),
    });
    const saidBars = agreedErrorBars(ensemble, column, row);
    // A value that the samples found on another mark leaves the measured error bar behind.
    const lacksBar = point?.errorBar !== undefined && !estimate.errorBar;
    if (point && (lacksBar || isErrorBarDoubted(point, saidBars, size))) doubts.push("error-bar");
    const x = names.rows[row]!.restsOn === "model" ? { xDate: saidDates[row] } : (point ?? {});
    return dividedBy(factor, withDoubts(withSaidErrorBars({ ...estimate, ...xOf(x) }, saidBars), doubts));
  }

  const xNames = ensemble.members.filter(({ turned }) => !turned).map(({ xName }) => xName);
  const consensus = consensusOf({
    kind: kindOf(panel),
    credit,
    xName: grid.xName || (commonest(xNames, (name) => name) ?? ""),
    rows: rows.map((row) => names.rows[row]!.text),
    columns: columns.map((column) => described[column]!),
    notes,
    estimates: columns.map((column) => rows.map((row) => estimateAt(column, row))),
  });
  return { title: measurement.title, unit: measurement.unit, ...consensus };
}
