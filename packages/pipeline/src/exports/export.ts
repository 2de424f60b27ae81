import { cellRows, columnsFor, type Exported, type Value } from "./rows.ts";
import { csvOf, jsonLinesOf } from "./text.ts";

export const MEDIA_TYPES = {
  csv: "text/csv; charset=utf-8",
  jsonl: "application/jsonl; charset=utf-8",
  parquet: "application/vnd.apache.parquet",
  zip: "application/zip",
};

/** The charts as one file, made as fast as it is read. */
export async function* exportCharts(
  format: keyof typeof MEDIA_TYPES,
  charts: AsyncIterable<Exported>,
  metadataFields: readonly string[] = [],
): AsyncGenerator<Buffer | string> {
  if (format === "zip") return yield* (await import("./zip.ts")).zipOf(charts);
  async function* groups(): AsyncGenerator<Value[][]> {
    for await (const chart of charts) yield cellRows(chart, metadataFields);
  }
  const write =
    format === "parquet" ? (await import("./parquet.ts")).parquetOf : { csv: csvOf, jsonl: jsonLinesOf }[format];
  yield* write(columnsFor(metadataFields), groups());
}
