import { isBlank, parseNumber } from "../numbers.ts";
import { valueText } from "./annotations.ts";
import type { Block } from "./blocks.ts";

export function isNumber(cell: string): boolean {
  return parseNumber(valueText(cell)) !== undefined;
}

function withoutTrailingEmpties(row: readonly string[]): string[] {
  return row.slice(0, row.findLastIndex((cell) => cell !== "") + 1);
}

/** A header has names where the rows below have numbers, or years over other numbers. */
function isHeader(row: readonly string[], body: readonly (readonly string[])[]): boolean {
  const [corner = "", ...names] = row.map(valueText);
  if (corner === "" || names.some((name) => !isBlank(name) && !/^[^\p{L}]*[kMB]?$/u.test(name))) return true;
  if (!isNumber(corner) && body.length > 0 && body.every(([x = ""]) => isNumber(x))) return true;
  const isYear = (cell: string): boolean => /^(?:1[5-9]|20)\d\d$/.test(cell);
  if (names.every(isYear) && !body.every((below) => below.slice(1).every(isYear))) return true;
  // With several numbered series nothing tells a header from data, and the prompt asks for a header.
  return !isNumber(corner) && (names.length > 1 || names.some((name) => !isNumber(name)));
}

/** Unquoted commas cut labels ("Korea, Rep.") and grouped numbers ("1,200") in two. */
function rejoinCommas(row: readonly string[], width: number): string[] {
  const cells = [...row];
  while (cells.length > width && !isNumber(cells[1]!) && !isBlank(cells[1]!)) {
    cells.splice(0, 2, `${cells[0]}, ${cells[1]}`);
  }
  const grouped = cells.slice(1).reduce<string[]>((joined, cell) => {
    const continues = /^\d{3}(?:\.\d+)?$/.test(cell) && /^[-$€£]*[1-9]\d{0,2}(?:,\d{3})*$/.test(joined.at(-1) ?? "");
    joined.push(continues ? `${joined.pop()},${cell}` : cell);
    return joined;
  }, []);
  if (cells.length <= width) return cells;
  // Where the pieces fit together in no single way, the row's values are unknown.
  return grouped.length === width - 1 ? [cells[0]!, ...grouped] : [cells[0]!];
}

function commonestLength(rows: readonly (readonly string[])[]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/** Finds the header under any title lines and makes every row as wide as it. */
export function repairBlock({ rows, delimiter }: Block): { header: string[]; body: string[][] } {
  const trimmed = rows.map(withoutTrailingEmpties);
  const isData = (row: readonly string[]): boolean => row.slice(1).some(isNumber);
  const firstNumber = Math.max(0, trimmed.findIndex(isData));
  // Rows with no value at all may lie between the header and the first number.
  const named = trimmed.slice(0, firstNumber).findLastIndex((row) => !row.slice(1).every(isBlank));
  const firstData = named < 0 ? firstNumber : named + 1;
  // A header may itself look like data, as years do; then the line above it is a title, or absent.
  const above = trimmed[firstData - 1];
  const first = trimmed[firstNumber] ?? [];
  const hasLineAbove = named >= 0 || (above?.length === 1 && first.length === 2);
  const startsWithHeader = !hasLineAbove && isHeader(first, trimmed.slice(firstData + 1));
  let header = hasLineAbove ? above : startsWithHeader ? first : undefined;
  const body = trimmed.slice(startsWithHeader ? firstData + 1 : firstData);
  const usual = commonestLength(body);
  header ??= Array.from({ length: usual }, () => "");
  if (delimiter === ",") {
    const width = header.length;
    const rejoined = body.map((row) => rejoinCommas(row, width));
    if (rejoined.some((row) => row.length > 1) && width > 1) return { header, body: rejoined };
  }
  if (header.length === usual - 1) {
    const hasEmptyName = hasLineAbove && rows[firstData - 1]!.length === usual;
    header = hasEmptyName ? [...header, ""] : ["", ...header];
  }
  return { header, body: body.map((row) => row.slice(0, header.length)) };
}
