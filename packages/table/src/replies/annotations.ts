// What may follow a number or a label in a reply's table: "3.5 [3.1 to 3.9]", "3.5 ± 0.4", "Jan-12 [2012-01]".
import { isXDate } from "../dates.ts";
import { numberIn } from "../labels.ts";
import { type DecimalMark, parseNumber } from "../numbers.ts";
import type { Interval, Point } from "../table.ts";

const BRACKETED = /^([^[(]*\d[^[(]*)[[(]([^[\]()]+)[\])]$/;
const BETWEEN_ENDS = / to |; ?|, | ?\.\. ?|(?<=[\d%]) ?[-–] ?(?=[-−]?\.?\d)/;
const LONGEST_CELL = 120;

/** A cell without its error bar. */
export function valueText(cell: string): string {
  return (cell.length <= LONGEST_CELL && BRACKETED.exec(cell)?.[1]?.trim()) || cell;
}

function endsIn(cell: string, value: number, mark: DecimalMark | undefined): (number | undefined)[] {
  const [number = "", error] = cell.split(/±|\+\/-/);
  if (error === undefined)
    return (BRACKETED.exec(cell)?.[2]?.split(BETWEEN_ENDS) ?? []).map((end) => parseNumber(end.trim(), mark));
  // "20 ± 5%" may mean five or one.
  const reach = error.includes("%") && !number.includes("%") ? undefined : parseNumber(error.trim(), mark);
  return reach === undefined ? [] : [value - reach, value + reach].map((end) => Number(end.toPrecision(12)));
}

/** Two numbers that do not hold the value between them are something else. */
function errorBarIn(cell: string, value: number, mark: DecimalMark | undefined): Interval | undefined {
  const [low, high, ...more] = cell.length <= LONGEST_CELL ? endsIn(cell, value, mark) : [];
  if (low === undefined || high === undefined || more.length > 0) return undefined;
  return low <= value && value <= high && Number.isFinite(high - low) && low < high ? [low, high] : undefined;
}

export function valueIn(cell: string, mark?: DecimalMark): Pick<Point, "value" | "errorBar"> | undefined {
  const value = parseNumber(valueText(cell), mark);
  if (value === undefined) return undefined;
  const errorBar = errorBarIn(cell, value, mark);
  return errorBar ? { value, errorBar } : { value };
}

/** Labels have brackets of their own, as in "Smith [2004]", so only the forms that the prompt asks for are taken. */
export function labelIn(cell: string): Pick<Point, "x" | "xDate" | "xErrorBar"> {
  const start = cell.endsWith("]") ? cell.lastIndexOf("[") : -1;
  if (start < 0) return { x: cell };
  const [x, note] = [cell.slice(0, start).trim(), cell.slice(start + 1, -1)];
  const isCited = /^\d{4}$/.test(note) && /\p{L}{3}/u.test(x) && !x.includes(note.slice(2));
  if (isXDate(note) && !isCited) return { x: x || note, xDate: note };
  const number = note.includes(" to ") ? numberIn(x) : undefined;
  const xErrorBar = number === undefined ? undefined : errorBarIn(cell, number, undefined);
  return xErrorBar ? { x, xErrorBar } : { x: cell };
}
