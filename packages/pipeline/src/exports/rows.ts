import { type Cell, hasTable, type Origin, type Result } from "@unchart/table";
import { idOf } from "../identity.ts";

/** A result with the input that it came from. */
export interface Exported {
  inputId: string;
  metadata: Record<string, unknown>;
  result: Result & { origin: Origin };
}

export type Value = string | number | boolean | null;

export interface Column {
  name: string;
  type: "STRING" | "INT32" | "DOUBLE" | "BOOLEAN";
}

interface Source<T> extends Column {
  read(from: T): Value | undefined;
}

/** Names a figure of an input, whatever the batch and the settings, so that a later load can replace its rows. */
export function exportIdOf(inputId: string, { file, hash, page, figure }: Origin): string {
  return idOf(inputId, file, hash, page, figure);
}

const OF_CHART: Source<Exported>[] = [
  { name: "input_id", type: "STRING", read: ({ inputId }) => inputId },
  { name: "file", type: "STRING", read: ({ result }) => result.origin.file },
  { name: "file_hash", type: "STRING", read: ({ result }) => result.origin.hash },
  { name: "page", type: "INT32", read: ({ result }) => result.origin.page },
  { name: "figure", type: "INT32", read: ({ result }) => result.origin.figure },
  { name: "caption", type: "STRING", read: ({ result }) => result.origin.caption },
  { name: "title", type: "STRING", read: ({ result }) => result.title },
  { name: "unit", type: "STRING", read: ({ result }) => result.unit },
  { name: "x_name", type: "STRING", read: ({ result }) => result.xName },
  { name: "result_id", type: "STRING", read: ({ result }) => result.id },
  { name: "stop", type: "STRING", read: ({ result }) => result.stop },
  { name: "samples", type: "INT32", read: ({ result }) => result.samples },
  { name: "review", type: "STRING", read: ({ result }) => result.review?.status },
  { name: "reviewed_by", type: "STRING", read: ({ result }) => result.review?.by },
  { name: "reviewed_at", type: "STRING", read: ({ result }) => result.review?.at },
];

const OF_CELL: Source<Cell>[] = [
  { name: "row_index", type: "INT32", read: ({ rowIndex }) => rowIndex },
  { name: "series_index", type: "INT32", read: ({ columnIndex }) => columnIndex },
  { name: "x", type: "STRING", read: ({ row }) => row },
  { name: "series", type: "STRING", read: ({ column }) => column },
  { name: "value", type: "DOUBLE", read: ({ value }) => value },
  { name: "low", type: "DOUBLE", read: ({ low }) => low },
  { name: "high", type: "DOUBLE", read: ({ high }) => high },
  { name: "source", type: "STRING", read: ({ source }) => source },
  { name: "trusted", type: "BOOLEAN", read: ({ trusted }) => trusted },
  { name: "doubt", type: "STRING", read: ({ doubt }) => doubt },
  { name: "checked", type: "BOOLEAN", read: ({ checked }) => checked ?? false },
  { name: "original_value", type: "DOUBLE", read: ({ original }) => original },
  { name: "support", type: "INT32", read: ({ support }) => support },
  { name: "pixel_x", type: "DOUBLE", read: ({ at }) => at?.[0] },
  { name: "pixel_y", type: "DOUBLE", read: ({ at }) => at?.[1] },
];

export function columnsFor(metadataFields: readonly string[]): Column[] {
  const text = (name: string): Column => ({ name, type: "STRING" });
  const own = [...OF_CHART, ...OF_CELL].map(({ name, type }) => ({ name, type }));
  return [text("cell_id"), text("chart_id"), ...own, ...metadataFields.map((field) => text(`meta_${field}`))];
}

/** Metadata is text in every format, so that a column's type does not depend on which rows were exported. */
function metadataText(metadata: Exported["metadata"], field: string): string | null {
  const value = Object.hasOwn(metadata, field) ? metadata[field] : null;
  return typeof value === "string" || value === null ? value : JSON.stringify(value);
}

/** A row for each cell, in the order of `columnsFor`. */
export function cellRows(chart: Exported, metadataFields: readonly string[]): Value[][] {
  const id = exportIdOf(chart.inputId, chart.result.origin);
  const shared = OF_CHART.map(({ read }) => read(chart) ?? null);
  const metadata = metadataFields.map((field) => metadataText(chart.metadata, field));
  // A load that replaces rows by chart must hear that a person has withdrawn them.
  if (chart.result.review && !hasTable(chart.result))
    return [[id, id, ...shared, ...OF_CELL.map(({ name }) => (name === "trusted" ? false : null)), ...metadata]];
  return chart.result.cells.map((cell) => [
    `${id}-${cell.rowIndex}-${cell.columnIndex}`,
    id,
    ...shared,
    ...OF_CELL.map(({ read }) => read(cell) ?? null),
    ...metadata,
  ]);
}
