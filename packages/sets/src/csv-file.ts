import { readFile, stat } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { fileFailure, UnchartError } from "@unchart/pipeline";
import { type DecimalMark, decimalMarkOf } from "@unchart/table";
import { type Options, parse } from "csv-parse/sync";

/** The one that is least likely inside a label comes first, and wins a tie. */
const DELIMITERS = ["\t", ";", "|", ","];
const ROWS_TRIED = 50;
const LARGEST_FILE = 32 * 2 ** 20;
const LENIENT: Options = {
  record_delimiter: ["\r\n", "\n", "\r"],
  trim: true,
  relax_quotes: true,
  relax_column_count: true,
  skip_records_with_empty_values: true,
};

/** How many of the first rows the delimiter cuts into the same number of cells. */
function evenRows(text: string, delimiter: string): number {
  const rows: string[][] = parse(text, { ...LENIENT, delimiter, to: ROWS_TRIED, skip_records_with_error: true });
  const widths = rows.map(({ length }) => length).filter((width) => width > 1);
  return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
}

export interface Csv {
  /** Without the empty ones. */
  rows: string[][];
  /** What a number that could be read either way, such as 1,234, is taken to use, unless others prove otherwise. */
  usualMark: DecimalMark;
}

export function parseCsv(text: string): Csv {
  const counts = DELIMITERS.map((delimiter) => evenRows(text, delimiter));
  const delimiter = DELIMITERS[counts.indexOf(Math.max(...counts))];
  return { rows: parse(text, { ...LENIENT, delimiter }), usualMark: delimiter === ";" ? "," : "." };
}

export function decimalMarkIn(cells: readonly string[], { usualMark }: Csv): DecimalMark {
  return decimalMarkOf(cells) ?? usualMark;
}

/** Reads a file of delimited text and interprets it. Any fault is reported under the file's name. */
export async function readCsv<T>(path: string, interpret: (csv: Csv) => T): Promise<T> {
  try {
    if ((await stat(path)).size > LARGEST_FILE) throw new Error(`it is over ${LARGEST_FILE / 2 ** 20} MB`);
    const text = legacyHookDecode(await readFile(path), "utf-8");
    if (text.startsWith("PK\x03\x04")) throw new Error("this is a zip or a workbook; give the CSV file inside it");
    if (/[\uFFFD\0]/.test(text)) throw new Error('this is not UTF-8 text; save it as "CSV UTF-8"');
    return interpret(parseCsv(text));
  } catch (error) {
    throw new UnchartError("bad-usage", `${path}: ${fileFailure(error).message}`);
  }
}
