import { COST, LOSS, SCORES, TRUST, tabulate } from "./columns.ts";
import { mainWay, namedWays, type Report } from "./report.ts";

function aligned(table: readonly string[][]): string[] {
  const widths = table[0]!.map((_, column) => Math.max(...table.map((row) => row[column]!.length)));
  return table.map((row) =>
    row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!))).join("  "),
  );
}

/** The lines of a summary that fits a terminal. */
export function reportLines(report: Report): string[] {
  const { way, by } = mainWay(report);
  const kinds = by.kind.map((summary) => [summary.name, summary] as const);
  const tables = [
    tabulate("", namedWays(report), [...SCORES, ...LOSS, ...COST]),
    tabulate("", namedWays(report), TRUST),
    tabulate(`${way}, by kind`, kinds.length > 1 ? kinds : [], [...SCORES, ...LOSS]),
  ];
  return tables.filter(([header]) => header!.length > 1).flatMap((table) => [...aligned(table), ""]);
}
