import { stringify } from "csv-stringify/sync";
import { columnsOf } from "./columns.ts";
import { rowsOf, type Table } from "./table.ts";

// A spreadsheet runs a cell that starts like a formula; a leading apostrophe keeps it text.
export function asText(label: string): string {
  const isSignedNumber = /^[-+]\d*\.?\d+(?:e[-+]?\d+)?%?$/i.test(label);
  return /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(label) && !isSignedNumber ? `'${label}` : label;
}

/** A header row, then x labels in the first column and one column per series, or per statistic of it. */
export function toCsv(table: Table): string {
  const series = columnsOf(table.series);
  const header = [table.xName || "x", ...series.map(({ name }) => name)].map(asText);
  const rows = rowsOf({ ...table, series }).map(({ x, points }) => [
    asText(x),
    ...points.map((point) => point?.value ?? ""),
  ]);
  return stringify([header, ...rows], { quoted_match: /[;\t]/ });
}
