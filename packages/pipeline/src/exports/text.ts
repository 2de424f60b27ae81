import { asText } from "@unchart/table";
import { stringify } from "csv-stringify/sync";
import { type Column, cellRows, columnsFor, type Exported, type Value } from "./rows.ts";

function csvLines(rows: Value[][]): string {
  return stringify(rows, { cast: { string: asText, boolean: String }, quoted_match: /[;\t]/ });
}

/** One chart as a CSV export of its own. */
export function longCsvOf(chart: Exported): string {
  return csvLines([columnsFor([]).map(({ name }) => name), ...cellRows(chart, [])]);
}

export async function* csvOf(columns: readonly Column[], groups: AsyncIterable<Value[][]>): AsyncGenerator<string> {
  yield csvLines([columns.map(({ name }) => name)]);
  for await (const rows of groups) yield csvLines(rows);
}

export async function* jsonLinesOf(
  columns: readonly Column[],
  groups: AsyncIterable<Value[][]>,
): AsyncGenerator<string> {
  const starts = columns.map(({ name }) => `${JSON.stringify(name)}:`);
  const lineOf = (row: Value[]): string =>
    `{${row.map((value, index) => starts[index] + JSON.stringify(value)).join(",")}}\n`;
  for await (const rows of groups) yield rows.map(lineOf).join("");
}
