import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { Duplex, type Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { CsvError, parse } from "csv-parse";
import { Problem } from "../problem.ts";

/** What people call the column that says where a file is, the likeliest first. */
const SOURCE_NAMES = ["source", "path", "filepath", "url", "uri", "s3uri", "file", "filename"];
const DELIMITERS = [",", ";", "\t", "|"];
const HEAD_BYTES = 65_536;
// Small steps, between which other requests are answered.
const STEP_BYTES = 8192;
/** A blank line, a comment or a code fence. */
const SAYS_NOTHING = /^\s*(?:$|# |\/\/ |```)/;
const NAMES_A_FILE = /^(?:s3|https?):\/\/\S+$|\.(?:pdf|png|jpe?g|tiff?|webp|gif|svg|zip)"?$/i;
const LONGEST_ROW = 65_536;
const LONGEST_ARRAY = 64 * 2 ** 20;

export interface Row {
  /** Where to look in the manifest, such as "line 7". */
  at: string;
  source: string;
  id: string | undefined;
  metadata: Record<string, unknown>;
}

export function badManifest(detail: string): Problem {
  return new Problem(400, "bad-manifest", detail);
}

function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_"-]/g, "");
}

function sourceAmong(names: readonly string[]): string | undefined {
  return SOURCE_NAMES.flatMap((known) => names.filter((name) => plain(name) === known))[0];
}

function rowOf(at: string, fields: unknown): Row {
  if (typeof fields === "string") return rowOf(at, { source: fields });
  if (typeof fields !== "object" || fields === null) throw badManifest(`${at} is neither an object nor a path`);
  if (JSON.stringify(fields).includes("\uFFFD"))
    throw badManifest(`${at} has bytes that are not UTF-8; save the manifest as UTF-8`);
  const names = Object.keys(fields);
  const [sourceName = "source", idName = "id"] = [sourceAmong(names), names.find((name) => plain(name) === "id")];
  const { [sourceName]: source, [idName]: id, ...metadata } = fields as Record<string, unknown>;
  if (typeof source !== "string" || source.trim() === "") throw badManifest(`${at} has no "${sourceName}"`);
  if (typeof id === "number" && Math.abs(id) > Number.MAX_SAFE_INTEGER) {
    throw badManifest(`${at}: the id has too many digits for a number; put it in quotes`);
  }
  const { metadata: nested, ...flat } = metadata;
  const isNested = typeof nested === "object" && nested !== null && !Array.isArray(nested);
  return {
    at,
    source: source.trim(),
    id: String(id ?? "").trim() || undefined,
    metadata: isNested ? { ...flat, ...nested } : metadata,
  };
}

function parsed(json: string, at: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw badManifest(`${at} is not JSON: ${(error as Error).message}`);
  }
}

async function* jsonLines(content: Readable): AsyncGenerator<Row> {
  let number = 0;
  for await (const line of createInterface({ input: content, crlfDelay: Infinity })) {
    const at = `line ${++number}`;
    if (line.length > LONGEST_ROW) throw badManifest(`${at} is longer than ${LONGEST_ROW} characters`);
    if (!SAYS_NOTHING.test(line)) yield rowOf(at, parsed(line, at));
  }
}

async function* jsonArray(content: Readable): AsyncGenerator<Row> {
  const rows = parsed(await text(content), "the manifest") as unknown[];
  for (const [index, row] of rows.entries()) yield rowOf(`item ${index + 1}`, row);
}

/** The header is the first line that names the source, since a title may stand above it. */
function findHeader(head: string): { line: number; delimiter: string } | undefined {
  for (const [index, line] of head.split(/\r\n|[\r\n]/, 50).entries()) {
    const delimiter = DELIMITERS.filter((mark) => sourceAmong(line.split(mark))).sort(
      (a, b) => line.split(b).length - line.split(a).length,
    )[0];
    if (delimiter) return { line: index + 1, delimiter };
  }
  return undefined;
}

/**
 * A stray quote opens a value that runs on to the next one, and takes in the rows between. It is told from a value of
 * several lines in that two of them read as rows: each names a file, or has a tab between all columns.
 */
function refuseSwallowedRows(raw: string, lastLine: number, header: readonly string[], delimiter: string): void {
  const column = header.indexOf(sourceAmong(header)!);
  const isRow = (fields: string[]): boolean =>
    NAMES_A_FILE.test(fields[column]?.trim() ?? "") ||
    header.length === 1 ||
    (delimiter === "\t" && fields.length >= header.length);
  const [, swallowed] = raw
    .trim()
    .split(/\r\n|[\r\n]/)
    .filter((line) => isRow(line.split(delimiter)));
  if (swallowed === undefined) return;
  throw badManifest(
    `a " opens a value that runs on to line ${lastLine}, over the row ${JSON.stringify(swallowed.slice(0, 80))}; ` +
      'put a value with " in quotes and double that ", or use JSON Lines',
  );
}

async function* csvRows(
  content: Readable,
  { line, delimiter }: { line: number; delimiter: string },
): AsyncGenerator<Row> {
  const parser = parse({
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    from_line: line,
    info: true,
    raw: true,
    trim: true,
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    max_record_size: LONGEST_ROW,
  });
  let header: string[] | undefined;
  try {
    for await (const { record, raw, info } of content.compose(parser) as AsyncIterable<{
      record: string[];
      raw: string;
      info: { lines: number };
    }>) {
      const at = `line ${info.lines}`;
      if (record.length === 1 && SAYS_NOTHING.test(record[0]!)) continue;
      if (!header) {
        header = record;
        const repeated = header.find((name, index) => name !== "" && record.indexOf(name) < index);
        if (repeated) throw badManifest(`${at} has two columns named "${repeated}"`);
        continue;
      }
      if (record.some((value) => /[\r\n]/.test(value))) refuseSwallowedRows(raw, info.lines, header, delimiter);
      if (record.slice(header.length).some(Boolean))
        throw badManifest(`${at} has more fields than the header; put a value with "${delimiter}" in quotes`);
      yield rowOf(
        at,
        Object.fromEntries(header.flatMap((name, index) => (name === "" ? [] : [[name, record[index] || null]]))),
      );
    }
  } catch (error) {
    throw error instanceof CsvError ? badManifest(`the manifest is not CSV: ${error.message}`) : error;
  }
}

async function* pathLines(content: Readable): AsyncGenerator<Row> {
  let number = 0;
  for await (const line of createInterface({ input: content, crlfDelay: Infinity })) {
    number++;
    if (!SAYS_NOTHING.test(line)) yield rowOf(`line ${number}`, line.replace(/^\s*"(.*)"\s*$/, "$1"));
  }
}

/** The rows of a CSV or JSON Lines file, a JSON array, or a bare list of paths. */
export async function* manifestRows(path: string, size: number): AsyncGenerator<Row> {
  const start = await buffer(createReadStream(path, { end: HEAD_BYTES - 1 }));
  const encoding = getBOMEncoding(start) ?? "utf-8";
  const head = new TextDecoder(encoding).decode(start);
  const opening = head.split(/\r\n|[\r\n]/).find((line) => !SAYS_NOTHING.test(line));
  if (opening === undefined) throw badManifest("the manifest is empty");
  const content = createReadStream(path, { highWaterMark: STEP_BYTES }).compose(
    Duplex.fromWeb(new TextDecoderStream(encoding), { objectMode: true }),
  );
  const header = findHeader(head);
  try {
    if (/^\s*\{/.test(opening)) yield* jsonLines(content);
    else if (/^\s*\[\s*[{"\]]/.test(head) && size <= LONGEST_ARRAY) yield* jsonArray(content);
    else if (header) yield* csvRows(content, header);
    else if (!/[,;\t]/.test(opening) && /[./\\]/.test(opening)) yield* pathLines(content);
    else
      throw badManifest(
        `no column is named ${SOURCE_NAMES.join(", ")}; a manifest is CSV with a header, or JSON Lines`,
      );
  } finally {
    content.destroy();
  }
}
