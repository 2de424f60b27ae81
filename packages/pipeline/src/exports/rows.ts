import {
  type Cell,
  hasTable,
  type Origin,
  periodOf,
  type Result,
  type SeriesInfo,
  seriesAt,
  upgraded,
} from "@unchart/table";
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
  type: "STRING" | "INT32" | "DOUBLE" | "BOOLEAN" | "DATE";
}

/** A row that withdraws a chart has no cell. */
interface Subject extends Exported {
  cell?: Cell;
  series?: SeriesInfo | undefined;
}

interface Source extends Column {
  read(from: Subject): Value | undefined;
}

/** Names a figure of an input, whatever the batch and the settings, so that a later load can replace its rows. */
export function exportIdOf(inputId: string, { file, hash, page, figure }: Origin): string {
  return idOf(inputId, file, hash, page, figure);
}

/** The first day of the period, since no database takes "2023-Q2" for a date. A time of day alone has none. */
function firstDayOf(xDate: string | undefined): string | undefined {
  return xDate && periodOf(xDate)?.start.toISOString().slice(0, 10);
}

/** A new column goes last, so that the others keep their places. */
const SOURCES: Source[] = [
  { name: "input_id", type: "STRING", read: ({ inputId }) => inputId },
  { name: "file", type: "STRING", read: ({ result }) => result.origin.file },
  { name: "file_hash", type: "STRING", read: ({ result }) => result.origin.hash },
  { name: "page", type: "INT32", read: ({ result }) => result.origin.page },
  { name: "figure", type: "INT32", read: ({ result }) => result.origin.figure },
  { name: "caption", type: "STRING", read: ({ result }) => result.origin.caption },
  { name: "title", type: "STRING", read: ({ result }) => result.title },
  { name: "unit", type: "STRING", read: ({ result, series }) => (series ?? result).unit },
  { name: "x_name", type: "STRING", read: ({ result }) => result.xName },
  { name: "result_id", type: "STRING", read: ({ result }) => result.id },
  { name: "stop", type: "STRING", read: ({ result }) => result.stop },
  { name: "samples", type: "INT32", read: ({ result }) => result.samples },
  { name: "review", type: "STRING", read: ({ result }) => result.review?.status },
  { name: "reviewed_by", type: "STRING", read: ({ result }) => result.review?.by },
  { name: "reviewed_at", type: "STRING", read: ({ result }) => result.review?.at },
  { name: "row_index", type: "INT32", read: ({ cell }) => cell?.rowIndex },
  { name: "series_index", type: "INT32", read: ({ cell }) => cell?.columnIndex },
  { name: "x", type: "STRING", read: ({ cell }) => cell?.row },
  { name: "series", type: "STRING", read: ({ cell }) => cell?.series },
  { name: "value", type: "DOUBLE", read: ({ cell }) => cell?.value },
  { name: "low", type: "DOUBLE", read: ({ cell }) => cell?.low },
  { name: "high", type: "DOUBLE", read: ({ cell }) => cell?.high },
  { name: "source", type: "STRING", read: ({ cell }) => cell?.source },
  { name: "trusted", type: "BOOLEAN", read: ({ cell }) => cell?.trusted ?? false },
  { name: "doubt", type: "STRING", read: ({ cell }) => cell?.doubt },
  { name: "checked", type: "BOOLEAN", read: ({ cell }) => cell && (cell.checked ?? false) },
  { name: "original_value", type: "DOUBLE", read: ({ cell }) => cell?.original },
  { name: "support", type: "INT32", read: ({ cell }) => cell?.support },
  { name: "pixel_x", type: "DOUBLE", read: ({ cell }) => cell?.at?.[0] },
  { name: "pixel_y", type: "DOUBLE", read: ({ cell }) => cell?.at?.[1] },
  { name: "kind", type: "STRING", read: ({ result }) => result.kind },
  { name: "panel", type: "STRING", read: ({ result }) => result.origin.panel },
  { name: "source_note", type: "STRING", read: ({ result }) => result.origin.sourceNote },
  { name: "mark", type: "STRING", read: ({ series }) => series?.mark },
  { name: "statistic", type: "STRING", read: ({ cell }) => cell?.statistic },
  { name: "x_date", type: "DATE", read: ({ cell }) => firstDayOf(cell?.xDate) },
  { name: "x_period", type: "STRING", read: ({ cell }) => cell?.xDate },
  { name: "x_value", type: "DOUBLE", read: ({ cell }) => cell?.xValue },
  { name: "error_low", type: "DOUBLE", read: ({ cell }) => cell?.errorBar?.[0] },
  { name: "error_high", type: "DOUBLE", read: ({ cell }) => cell?.errorBar?.[1] },
  { name: "x_error_low", type: "DOUBLE", read: ({ cell }) => cell?.xErrorBar?.[0] },
  { name: "x_error_high", type: "DOUBLE", read: ({ cell }) => cell?.xErrorBar?.[1] },
  { name: "value_trusted", type: "BOOLEAN", read: ({ cell }) => cell?.valueTrusted ?? false },
  { name: "doubt_codes", type: "STRING", read: ({ cell }) => cell?.doubtCodes?.join(",") || undefined },
];

export function columnsFor(metadataFields: readonly string[]): Column[] {
  const text = (name: string): Column => ({ name, type: "STRING" });
  const own = SOURCES.map(({ name, type }) => ({ name, type }));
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
  const result = upgraded(chart.result);
  const metadata = metadataFields.map((field) => metadataText(chart.metadata, field));
  function rowOf(key: string, cell?: Cell): Value[] {
    const subject: Subject = { ...chart, result, cell, series: cell && seriesAt(result, cell.columnIndex) };
    return [key, id, ...SOURCES.map(({ read }) => read(subject) ?? null), ...metadata];
  }
  // A load that replaces rows by chart must hear that a person has withdrawn them.
  if (result.review && !hasTable(result)) return [rowOf(id)];
  return result.cells.map((cell) => rowOf(`${id}-${cell.rowIndex}-${cell.columnIndex}`, cell));
}
