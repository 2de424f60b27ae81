import { type Cell, type Field, fillRowX, type Result } from "@unchart/table";
import { estimateOf } from "./cell-edits.ts";
import type { Sheet } from "./operations.ts";
import { headingAt, seriesOf } from "./series.ts";
import { keyOf, readAt, shown } from "./sheet.ts";

function fieldsOf({ reading, fields: typed }: Sheet): Record<string, Field> {
  const corrected = (read: Field, value: string | null): Field => ({
    ...read,
    value,
    grounded: read.grounded && value === read.value,
    source: "corrected",
    support: 0,
    others: [{ value: read.value, support: read.support }, ...read.others].filter((other) => other.value !== value),
  });
  return Object.fromEntries(
    Object.entries(reading.fields!).map(([key, read]) => [
      key,
      Object.hasOwn(typed, key) ? corrected(read, typed[key]!) : read,
    ]),
  );
}

/** The reading with the edits in it. Its rows and columns are those of the sheet that are `shown`. */
export function resultOf(sheet: Sheet): Result {
  const { reading, labels, changes, verdict } = sheet;
  if (reading.fields) return { ...reading, fields: fieldsOf(sheet) };
  const [rows, columns] = [shown(sheet.rows), shown(sheet.columns)];
  const headings = columns.map((column) => headingAt(sheet, column));
  const cells = rows.flatMap((row, rowIndex) =>
    columns.flatMap((column, columnIndex): Cell[] => {
      const address = { row: row.id, column: column.id };
      const estimate = estimateOf(readAt(sheet, address), changes[keyOf(address)] ?? {}, { row, column, verdict });
      const { series, statistic } = headings[columnIndex]!;
      return estimate
        ? [{ ...estimate, row: row.name, column: column.name, rowIndex, columnIndex, series, statistic }]
        : [];
    }),
  );
  const names = rows.map(({ name }) => name);
  return {
    ...reading,
    ...labels,
    ...(reading.stop === "unread" && cells.length > 0 && { stop: "entered", reason: undefined }),
    rows: names,
    columns: columns.map(({ name }) => name),
    series: seriesOf(sheet, columns),
    cells: fillRowX(cells, names, labels.xName ?? reading.xName),
    uncertainty: verdict === "accepted" ? 0 : reading.uncertainty,
  };
}

export interface Gist extends Pick<Result, "title" | "stop" | "review"> {
  /** Charts wait in the order of this figure, the highest first. */
  doubt: number;
  cells: number;
  trusted: number;
}

/** Whether a person should look at a field: its value is not in the document's text. */
export function isDoubtful({ value, grounded, source }: Field): boolean {
  return value !== null && !grounded && source !== "corrected";
}

/**
 * Unread charts come first, then any with an untrusted cell, then the rest. A cell that a person has dealt with still
 * counts, so that a chart keeps its place while they work on it.
 */
function doubtOf({ stop, cells, fields, uncertainty }: Result): number {
  if (stop === "unread" || stop === "entered") return 3;
  const doubts = fields
    ? Object.values(fields).map((field) => isDoubtful(field) || field.source === "corrected")
    : cells.map(({ trusted, checked = false }) => !trusted || checked);
  const share = doubts.filter(Boolean).length / doubts.length;
  return (share > 0 ? 1 + share : 0) + Math.min(uncertainty, 0.99);
}

/** What a list says of a result. */
export function gistOf(result: Result): Gist {
  const { title, stop, review, cells } = result;
  const trusted = cells.filter((cell) => cell.trusted).length;
  return { title, stop, review, doubt: doubtOf(result), cells: cells.length, trusted };
}

export const STAGES = ["waiting", "accepted", "rejected"] as const;
export type Stage = (typeof STAGES)[number];

/** Where a chart stands in the queue. A rejected one comes back once a rerun has read it otherwise. */
export function stageOf({ review }: Pick<Result, "review">): Stage {
  if (!review || review.status === "corrected") return "waiting";
  return review.status === "rejected" && review.outdated ? "waiting" : review.status;
}
