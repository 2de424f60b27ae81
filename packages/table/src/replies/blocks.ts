import { parse } from "csv-parse/sync";

type Delimiter = "\t" | "|" | ";" | "," | "spaces";

/** A run of lines that may be a table. */
export interface Block {
  rows: string[][];
  delimiter: Delimiter;
  fenced: boolean;
}

const DELIMITERS: readonly Delimiter[] = ["\t", "|", ";", ",", "spaces"];
const FENCE = /^\s*(?:`{3,}|~{3,})/;

/** Drops the reasoning that some servers leave in the reply. An unclosed tag leaves nothing. */
export function withoutReasoning(reply: string): string {
  const answer = reply.split(/<\/(?:think|thinking|reasoning)>/i).at(-1)!;
  return answer.split(/<(?:think|thinking|reasoning)>/i)[0]!;
}

function holds(line: string, delimiter: Delimiter): boolean {
  return delimiter === "spaces" ? /\S {2,}\S/.test(line) : line.includes(delimiter);
}

function splitQuoted(line: string, delimiter: string): string[] {
  if (!line.includes('"')) return line.split(delimiter);
  const options = { delimiter, relax_quotes: true, ltrim: delimiter !== "\t", skip_records_with_error: true };
  return parse(line, options)[0] ?? line.split(delimiter);
}

function splitMarkdown(line: string): string[] {
  const inner = line.trim().replace(/^\||(?<!\\)\|$/g, "");
  return inner.split(/(?<!\\)\|/).map((cell) => cell.replaceAll("\\|", "|"));
}

function cellsOf(line: string, delimiter: Delimiter): string[] {
  const cells =
    delimiter === "spaces"
      ? line.trim().split(/ {2,}/)
      : delimiter === "|"
        ? splitMarkdown(line)
        : splitQuoted(line, delimiter);
  return cells.map((cell) => cell.trim().replace(/^(\*\*|`)(.+)\1$/, "$2"));
}

/** Blank lines and Markdown's rule under the header. */
function isFiller(line: string): boolean {
  return /^[\s|:+=,;-]*$/.test(line);
}

function blocksWith(lines: readonly string[], delimiter: Delimiter): Block[] {
  const blocks: Block[] = [];
  let fenced = false;
  let current: Block | undefined;
  lines.forEach((line, index) => {
    if (FENCE.test(line)) {
      fenced = !fenced;
      current = undefined;
    } else if (isFiller(line)) {
      // Some models leave an empty line after every row, but a new header after one starts a new table.
      if (line.trim() === "" && !fenced && !/\d[\s|%\]]*$/.test(lines[index + 1]?.slice(-40) ?? ""))
        current = undefined;
    } else if (holds(line, delimiter)) {
      if (!current) {
        current = { rows: [], delimiter, fenced };
        blocks.push(current);
      }
      current.rows.push(cellsOf(line, delimiter));
    } else if (current && (fenced || holds(lines[index + 1] ?? "", delimiter)) && !/[:.]\s*$/.test(line)) {
      current.rows.push([line.trim()]);
    } else {
      current = undefined;
    }
  });
  return blocks;
}

/** Every way to cut the reply into rows and cells. */
export function blocksOf(reply: string): Block[] {
  // Told to use tabs, a small model may spell them out.
  const text = reply.includes("\t") ? reply : reply.replace(/\\t|<tab>/gi, "\t");
  const lines = text.split(/\r\n?|\n/);
  return DELIMITERS.flatMap((delimiter) => blocksWith(lines, delimiter));
}
