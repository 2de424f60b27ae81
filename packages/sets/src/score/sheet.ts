import { type Consensus, isBlank, parseNumber } from "@unchart/table";
import { type Csv, decimalMarkIn, readCsv } from "../csv-file.ts";

export interface Entry {
  value: number;
  /** What the reader says of its value, where it says anything. */
  claim?: { trusted: boolean; low: number; high: number };
}

/** A table as it is scored, whether true or read. */
export interface Sheet {
  rows: string[];
  columns: string[];
  /** By row, then column. */
  entries: (Entry | undefined)[][];
  /** What a file had in cells that were neither numbers nor blank. */
  strays?: string[];
}

// Pairing cells takes memory by the square of their number.
const MOST_CELLS = 5000;

export const EMPTY_SHEET: Sheet = { rows: [], columns: [], entries: [] };

export function transposed({ rows, columns, entries }: Sheet): Sheet {
  return { rows: columns, columns: rows, entries: columns.map((_, column) => entries.map((row) => row[column])) };
}

/** A header row, then labels in the first column. A title above the header and notes below the table are passed over. */
export function sheetOfCsv(csv: Csv): Sheet {
  const table = csv.rows.filter(({ length }) => length > 1);
  const top = table.findIndex((row) => row.slice(1).some(Boolean));
  if (top < 0) return EMPTY_SHEET;
  const [header = [], ...body] = table.slice(top);
  const width = header.findLastIndex((name, column) => name !== "" || body.some((row) => row[column])) + 1;
  const tooLong = body.find((row) => row.slice(width).some(Boolean));
  if (tooLong) throw new Error(`the row "${tooLong[0]}" has more cells than the header`);
  const columns = header.slice(1, width);
  const texts = body.map((row) => columns.map((_, column) => row[column + 1] ?? ""));
  const mark = decimalMarkIn(texts.flat(), csv);
  const strays: string[] = [];
  const entryOf = (text: string): Entry | undefined => {
    const value = parseNumber(text, mark);
    if (value === undefined && !isBlank(text)) strays.push(text);
    return value === undefined ? undefined : { value };
  };
  return { rows: body.map(([label]) => label!), columns, entries: texts.map((row) => row.map(entryOf)), strays };
}

export function readSheet(path: string): Promise<Sheet> {
  return readCsv(path, (csv) => {
    const sheet = sheetOfCsv(csv);
    if (sheet.rows.length * sheet.columns.length > MOST_CELLS) throw new Error(`it has over ${MOST_CELLS} cells`);
    return sheet;
  });
}

export function sheetOfResult({ rows, columns, cells }: Consensus): Sheet {
  const entries: Sheet["entries"] = rows.map(() => columns.map(() => undefined));
  for (const { rowIndex, columnIndex, value, trusted, low, high } of cells)
    entries[rowIndex]![columnIndex] = { value, claim: { trusted, low, high } };
  return { rows, columns, entries };
}
