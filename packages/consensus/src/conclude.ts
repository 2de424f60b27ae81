import { type Consensus, type Measurement, rowsOf } from "@unchart/table";
import { consensusOf, type Estimate, intervalOf, measuredEstimate, modelEstimate } from "./cells.ts";
import type { Tally } from "./ensemble/tally.ts";
import { printCopiedBy } from "./fuse/print.ts";
import { type Snap, snapToInk } from "./fuse/snap.ts";
import { largest } from "./grid.ts";

// With fewer of the values on ink, those that are may be so by chance.
const MOSTLY_ON_INK = 0.6;

export function notesOn({ rows }: Measurement): string[] {
  return rows === "steps" ? ["The points could not be told apart, so every step of the x axis was read."] : [];
}

function snapped(estimate: Estimate, { value, error, at, moved }: Snap): Estimate {
  return { ...estimate, ...intervalOf(value, error), at, source: moved ? "measured" : "model" };
}

/** What the samples have shown of themselves, by agreeing with a measurement's values. */
interface Shown {
  bias?: number | undefined;
  credit?: number;
}

/** The samples' own table. Of a measurement that failed or was overruled, the axes, ink and print still help. */
export function fromSamples(
  { grid, votes, tables }: Tally,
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
  const consensus = consensusOf({
    credit,
    xName: grid.xName,
    rows: grid.rows.map(({ text }) => text),
    columns: grid.columns.map(({ text }) => text || "value"),
    notes: measurement ? [`The measurement was not used: ${measurement.unread ?? "the samples contradict it"}.`] : [],
    estimates: grid.values.map((values, column) => {
      const size = largest(values);
      return values.map((value, row) => (Number.isNaN(value) ? undefined : estimate(value, column, row, size)));
    }),
  });
  if (measurement) return { title: measurement.title, unit: measurement.unit, ...consensus };
  return tables > 1 ? { ...consensus, uncertainty: consensus.spread.mean } : consensus;
}

/** The measurement's own table, if it has one. */
export function fromMeasurement(measurement: Measurement | undefined): Consensus | undefined {
  if (!measurement?.table.series.length) return undefined;
  const { table, title, unit } = measurement;
  const rows = rowsOf(table);
  const consensus = consensusOf({
    xName: table.xName,
    rows: rows.map(({ x }) => x),
    columns: table.series.map(({ name }) => name),
    notes: notesOn(measurement),
    estimates: table.series.map((_, column) =>
      rows.map(({ points }) => points[column] && measuredEstimate(points[column], [], points[column].doubts)),
    ),
  });
  return { title, unit, ...consensus };
}
