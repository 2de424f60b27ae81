import { type Consensus, columnsOf, type MeasuredPoint, type Measurement, periodOf, rowsOf, xOf } from "@unchart/table";
import { type Estimate, intervalOf, measuredEstimate, modelEstimate, withSaidErrorBars } from "./cells.ts";
import { consensusOf, type DraftColumn } from "./draft.ts";
import type { Tally } from "./ensemble/tally.ts";
import { printCopiedBy } from "./fuse/print.ts";
import { type Snap, snapToInk } from "./fuse/snap.ts";
import { type Label, largest } from "./grid.ts";
import { measuredColumns, saidColumn } from "./series.ts";

// With fewer of the values on ink, those that are may be so by chance.
const MOSTLY_ON_INK = 0.6;

export function notesOn({ rows }: Measurement): string[] {
  return rows === "steps" ? ["The points could not be told apart, so every step of the x axis was read."] : [];
}

function snapped(estimate: Estimate, { value, error, at, moved }: Snap): Estimate {
  return { ...estimate, ...intervalOf(value, error), at, source: moved ? "measured" : "model" };
}

/** The dates that the samples put beside their labels, unless none of their years is in the chart's text. */
export function statedDates(rows: readonly Label[], measurement: Measurement | undefined): (string | undefined)[] {
  const dates = rows.map(({ xDate }) => xDate);
  const years = new Set(dates.flatMap((date) => (date && periodOf(date) ? [date.slice(0, 4), date.slice(2, 4)] : [])));
  const wording = measurement?.wording ?? [];
  const isStated = wording.some((line) => line.match(/\d+/g)?.some((digits) => years.has(digits)));
  return years.size === 0 || wording.length === 0 || isStated ? dates : [];
}

/** What the samples have shown of themselves, by agreeing with a measurement's values. */
interface Shown {
  bias?: number | undefined;
  credit?: number;
}

/** The samples' own table. Of a measurement that failed or was overruled, the axes, ink and print still help. */
export function fromSamples(
  { grid, votes, tables, kind }: Tally,
  measurement: Measurement | undefined,
  { bias, credit }: Shown = {},
): Consensus {
  const { snaps, onInk, onTheMark } = snapToInk(measurement?.frame, grid);
  const printed = printCopiedBy(grid, measurement);
  // A model that mostly hits its marks is likelier to have seen one that was missed than to be off.
  const mayMove = !printed && onTheMark < (2 / 3) * onInk;
  const estimate = (value: number, column: number, row: number, size: number): Estimate => {
    const [own, snap] = [modelEstimate(value, votes[column]![row]!, size, bias), snaps[column]?.[row]];
    if (printed?.has(value)) return { ...own, ...intervalOf(value, 0), source: "printed" };
    return snap && onInk >= MOSTLY_ON_INK && (mayMove || !snap.moved) ? snapped(own, snap) : own;
  };
  const dates = statedDates(grid.rows, measurement);
  const cell = (value: number, column: number, row: number, size: number): Estimate => {
    const own = withSaidErrorBars(estimate(value, column, row, size), grid.errorBars?.[column]?.[row]);
    return dates[row] === undefined ? own : { ...own, xDate: dates[row] };
  };
  const columns: DraftColumn[] = [];
  for (const label of grid.columns) columns.push(saidColumn(label, columns, measurement));
  const consensus = consensusOf({
    kind,
    credit,
    xName: grid.xName,
    rows: grid.rows.map(({ text }) => text),
    columns,
    notes: measurement ? [`The measurement was not used: ${measurement.unread ?? "the samples contradict it"}.`] : [],
    estimates: grid.values.map((values, column) => {
      const size = largest(values);
      return values.map((value, row) => (Number.isNaN(value) ? undefined : cell(value, column, row, size)));
    }),
  });
  const units = [...new Set(columns.map(({ series }) => series.unit))];
  const unit = measurement?.unit ?? (units.length === 1 ? units[0] : undefined);
  if (measurement) return { title: measurement.title, unit, ...consensus };
  return { ...(unit && { unit }), ...consensus, ...(tables > 1 && { uncertainty: consensus.spread.mean }) };
}

/** The measurement's own table, if it has one. */
export function fromMeasurement(measurement: Measurement | undefined): Consensus | undefined {
  if (!measurement?.table.series.length) return undefined;
  const { kind, title, unit, table } = measurement;
  const series = columnsOf(table.series);
  const rows = rowsOf({ ...table, series });
  const estimate = (point: MeasuredPoint | undefined): Estimate | undefined =>
    point && Object.assign(measuredEstimate(point, [], point.doubts), xOf(point));
  const consensus = consensusOf({
    kind,
    xName: table.xName,
    rows: rows.map(({ x }) => x),
    columns: measuredColumns(series, measurement),
    notes: notesOn(measurement),
    estimates: series.map((_, column) => rows.map(({ points }) => estimate(points[column]))),
  });
  return { title, unit, ...consensus };
}
