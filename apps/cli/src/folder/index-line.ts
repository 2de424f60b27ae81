// The index: a line for each chart, which tells a good table from a bad one without opening either.
import type { Placed } from "@unchart/pipeline";
import { asText, DOUBTS, type DoubtCode, doubtsAmong, hasTable, type Result } from "@unchart/table";
import { stringify } from "csv-stringify/sync";

type Value = string | number | undefined;

interface Doubt {
  code: DoubtCode | "unread";
  words: string | undefined;
}

/** The one that most cells have; of equals, the gravest. */
function mainDoubtOf({ stop, reason, cells }: Result): Doubt | undefined {
  if (stop === "unread") return { code: "unread", words: reason };
  const doubted = cells.filter(({ trusted }) => !trusted);
  const codes = doubted.flatMap(({ doubtCodes }): DoubtCode[] => (doubtCodes?.length ? doubtCodes : ["uncoded"]));
  const countOf = (code: DoubtCode): number => codes.filter((each) => each === code).length;
  const [code] = doubtsAmong(codes).sort((a, b) => countOf(b) - countOf(a));
  return code && { code, words: code === "uncoded" ? doubted[0]!.doubt : DOUBTS[code].words };
}

/** Rounded down, so that 1 means every cell. */
function trustedShareOf({ cells }: Result): number {
  return Math.floor((100 * cells.filter(({ trusted }) => trusted).length) / (cells.length || 1)) / 100;
}

const COLUMNS: Record<string, (result: Placed, name: string, doubt: Doubt | undefined) => Value> = {
  file: ({ origin }) => origin.file,
  page: ({ origin }) => origin.page,
  figure: ({ origin }) => origin.figure,
  panel: ({ origin }) => origin.panel,
  kind: ({ kind }) => kind,
  title: ({ title }) => title,
  caption: ({ origin }) => origin.caption,
  series: ({ series, columns }) => (series?.map(({ name }) => name) ?? columns).join(" | "),
  cells: ({ cells }) => cells.length,
  share_trusted: trustedShareOf,
  doubt_code: (_result, _name, doubt) => doubt?.code,
  doubt: (_result, _name, doubt) => doubt?.words,
  review: ({ review }) => review?.status,
  table: (result, name) => (hasTable(result) ? `${name}.csv` : undefined),
};

function lineOf(values: readonly Value[]): string {
  // With no tab or line break inside a value, `cut` and `grep` work too.
  const texts = values.map((value) => asText(String(value ?? "").replace(/[\p{Cc}\u2028\u2029]+/gu, " ")));
  // A spreadsheet may also split at commas and semicolons, and then run a formula that follows one.
  return stringify([texts], { delimiter: "\t", quoted_match: /[,;]\s*[=+\-@]/ });
}

export const INDEX_HEADER = lineOf(Object.keys(COLUMNS));

/** `name` is that of the chart's files below the folder, less the extension. */
export function indexLineOf(result: Placed, name: string): string {
  const doubt = mainDoubtOf(result);
  return lineOf(Object.values(COLUMNS).map((read) => read(result, name, doubt)));
}
