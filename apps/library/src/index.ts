import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  checkKeys,
  checkLines,
  configure,
  type GivenLine,
  type Options,
  Pool,
  pageFilterOf,
  Reader,
  type Report,
  UnchartError,
} from "@unchart/pipeline";
import {
  type Consensus,
  type FieldsResult,
  fieldsResultOf,
  type Result,
  tableOf,
  toCsv as tableToCsv,
} from "@unchart/table";

export type {
  Batch,
  BatchChart,
  BatchInput,
  Chart,
  ChartSummary,
  Correction,
  ReviewChart,
  Submission,
} from "@unchart/client";
export { ApiError, Client, Reviewer } from "@unchart/client";
export { type Failure, type FailureCode, type GivenLine, type Report, UnchartError } from "@unchart/pipeline";
export type {
  Cell,
  ChartKind,
  DoubtCode,
  Field,
  FieldsResult,
  MarkKind,
  Result,
  SeriesInfo,
  Statistic,
} from "@unchart/table";

export { DOUBTS } from "@unchart/table";

export interface ExtractOptions extends Options {
  /** A folder that keeps measurements and replies, which makes a rerun free. */
  data?: string;
  /** Reads only these pages, counted from 1: a list, or text such as "3-7,12". */
  pages?: string | readonly number[];
  signal?: AbortSignal;
  /** Called with the consensus so far, each time that more samples are needed. */
  onInterim?: (result: Result) => void;
}

export interface FieldsOptions extends Omit<ExtractOptions, "onInterim" | "pages"> {
  /** Your own OCR, in place of ours and of any text layer. */
  lines?: readonly GivenLine[];
}

// Starting a process and loading OCR costs more than reading a chart, so calls share them. Idle ones hold no program open.
const pools = new Map<string, Pool>();

function openReader({ data, pages, signal, onInterim, ...options }: ExtractOptions): Reader {
  const configuration = configure(options);
  const { processes, pageTimeout, pageMemory } = configuration.resources;
  const key = `${processes} ${pageTimeout} ${pageMemory}`;
  if (!pools.has(key)) pools.set(key, new Pool(processes, { pageTimeout, pageMemory }));
  const isChosen = pages === undefined ? undefined : pageFilterOf(pages);
  return new Reader(configuration, { pool: pools.get(key)!, data, pages: isChosen, signal, onInterim });
}

async function withInput(
  input: string | Uint8Array,
  options: ExtractOptions,
  read: (reader: Reader, path: string, name: string) => Promise<Result>,
): Promise<Result> {
  const reader = openReader(options);
  try {
    if (typeof input === "string") return await read(reader, input, input);
    const path = join(reader.scratch, "input");
    await writeFile(path, input);
    return await read(reader, path, "");
  } finally {
    await reader.close();
  }
}

/**
 * Reads one chart, from a path or a file's bytes. A chart that cannot be read is a result with `stop: "unread"`;
 * a bad file, a bad option or a model that cannot be reached throws an `UnchartError`.
 */
export async function extract(input: string | Uint8Array, options: ExtractOptions = {}): Promise<Result> {
  return withInput(input, options, (reader, path, name) => reader.readOne(path, "use extractAll", name));
}

/** Reads the named fields of one document. A field that it does not have is null. */
export async function extractFields(
  input: string | Uint8Array,
  keys: readonly string[],
  { lines, ...options }: FieldsOptions = {},
): Promise<FieldsResult> {
  if ("pages" in options)
    throw new UnchartError("bad-usage", "fields are read from a whole document, so pages does not apply");
  const request = { keys: checkKeys([keys].flat()), lines: lines && checkLines(lines) };
  return fieldsResultOf(
    await withInput(input, options, (reader, path, name) => reader.readFields(path, request, name)),
  );
}

/** Reads every chart in files, folders and zips, and reports on each file in order. One bad file stops no other. */
export async function* extractAll(
  inputs: string | readonly string[],
  options: ExtractOptions = {},
): AsyncGenerator<Report> {
  const reader = openReader(options);
  try {
    yield* reader.readAll([inputs].flat());
  } finally {
    await reader.close();
  }
}

/** The table as `unchart extract` writes it. */
export function toCsv(result: Consensus): string {
  return tableToCsv(tableOf(result));
}
