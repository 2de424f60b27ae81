import { type Consensus, type Measurement, rowsOf } from "@unchart/table";
import { consensusOf, measuredEstimate, modelEstimate } from "./cells.ts";
import type { Tally } from "./ensemble/tally.ts";
import { largest } from "./grid.ts";

export function fromSamples({ grid, votes, tables }: Tally): Consensus {
  const consensus = consensusOf({
    xName: grid.xName,
    rows: grid.rows.map(({ text }) => text),
    columns: grid.columns.map(({ text }) => text || "value"),
    notes: [],
    estimates: grid.values.map((values, column) => {
      const size = largest(values);
      return values.map((value, row) =>
        Number.isNaN(value) ? undefined : modelEstimate(value, votes[column]![row]!, size),
      );
    }),
  });
  return tables > 1 ? { ...consensus, uncertainty: consensus.spread.mean } : consensus;
}

export function fromMeasurement({ table, rows: rowKind, title, unit }: Measurement): Consensus {
  const rows = rowsOf(table);
  const consensus = consensusOf({
    xName: table.xName,
    rows: rows.map(({ x }) => x),
    columns: table.series.map(({ name }) => name),
    notes: rowKind === "steps" ? ["The points could not be told apart, so every step of the x axis was read."] : [],
    estimates: table.series.map((_, column) =>
      rows.map(({ points }) => points[column] && measuredEstimate(points[column], [], points[column].doubt)),
    ),
  });
  return { title, unit, ...consensus };
}
