// What rows' labels say of their place on the x axis, for the rows that no measurement has placed.
import { dateIn, isXDate } from "./dates.ts";
import { normaliseLabel, numberIn } from "./labels.ts";
import { decimalMarkOf, parseNumber } from "./numbers.ts";
import type { Cell } from "./result.ts";

export type RowX = Pick<Cell, "xDate" | "xValue">;

const NAMES_YEARS = /\b(?:years?|dates?|jahr|année|anno|ano|año|jaar)\b|^(?:år|rok|год|年份?)$/;
/** Such as "Speed (rpm)" or "Wavenumber / cm". */
const NAMES_UNIT = /[([/]/;
const NAMES_CLOCK = /\b(?:time|hours?|utc|gmt)\b/;
const NAMES_DURATION = /\b(?:min|minutes?|mm|sec|seconds?|ss|duration|elapsed|since|after)\b/;
const LONGEST_STEP_OF_YEARS = 10;

/** "2011-12" is December among months, but a span among "2010-11" and "2012-13". */
function areSpans(labels: readonly string[]): boolean {
  const pairs = labels.flatMap((label) => {
    const [, from, to] = /^\d\d(\d\d)[-/](\d\d)$/.exec(label) ?? [];
    return from ? [{ from: Number(from), to: Number(to) }] : [];
  });
  const lengths = new Set(pairs.map(({ from, to }) => to - from));
  return pairs.some(({ to }) => to < 1 || to > 12) || (lengths.size === 1 && [...lengths][0]! > 0);
}

/** Dates that end in their year, where a number over 12 tells which of the other two is the day. */
function yearLastDates(labels: readonly string[]): (string | undefined)[] {
  const parts = labels.map((label) => /^(\d\d?)[-/.](\d\d?)[-/.](\d{4})$/.exec(label)?.slice(1));
  const [isDayFirst, isMonthFirst] = [0, 1].map((place) => parts.some((each) => Number(each?.[place]) > 12));
  return parts.map((each) => {
    const [first, second, year] = each ?? [];
    if (!year || (isDayFirst === isMonthFirst && Number(first) !== Number(second))) return undefined;
    return dateIn(isDayFirst ? `${year}-${second}-${first}` : `${year}-${first}-${second}`);
  });
}

/** "1:30" may be a ratio or a duration, so it takes "am", "pm" or the axis's word to be a time of day. */
function timeOfDay(label: string, isClock: boolean): string | undefined {
  const [, hour, minutes, half] = /^(\d\d?)(:\d\d)? ?(?:([ap])\.?m\.?)?$/.exec(label) ?? [];
  if (!hour || (half ? Number(hour) < 1 || Number(hour) > 12 : !isClock || !minutes)) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const time = String(hours).padStart(2, "0") + (minutes ?? ":00");
  return isXDate(time) ? time : undefined;
}

/** Whether bare numbers are years, are plainly not, or could be either. */
function numbersAs(numbers: readonly number[], xName: string): "years" | "numbers" | "either" {
  if (numbers.some((number) => number < 1000 || number > 2200)) return "numbers";
  if (NAMES_YEARS.test(xName)) return "years";
  if (NAMES_UNIT.test(xName)) return "numbers";
  const steps = numbers.slice(1).map((number, index) => Math.abs(number - numbers[index]!));
  const isRecent = numbers.every((number) => number >= 1800 && number <= 2100);
  return isRecent && steps.some((step) => step > 0 && step <= LONGEST_STEP_OF_YEARS) ? "years" : "either";
}

/** "1,000" is a thousand or one, unless another label shows the decimal mark; "01" is a code or a year. */
function certainNumbers(labels: readonly string[]): (number | undefined)[] {
  const mark = decimalMarkOf(labels);
  return labels.map((label) => {
    if (numberIn(label) === undefined || /^0\d/.test(label)) return undefined;
    const number = parseNumber(label, mark);
    return mark || number === parseNumber(label, ",") ? number : undefined;
  });
}

/** Each label's date or number, where it can mean nothing else. `axis` is given when other rows have shown it. */
export function xOfLabels(labels: readonly string[], xName: string, axis?: "time" | "number"): RowX[] {
  const numbers = certainNumbers(labels);
  if (axis === "number") return numbers.map((xValue) => (xValue === undefined ? {} : { xValue }));
  const name = normaliseLabel(xName);
  const known = numbers.filter((number) => number !== undefined);
  const meaning = axis ? "years" : numbersAs(known, name);
  const isNumeric = labels.every((label) => label === "" || numberIn(label) !== undefined);
  if (meaning === "numbers" && isNumeric) return xOfLabels(labels, xName, "number");
  const texts = labels.map(normaliseLabel);
  const [hasSpans, yearLast] = [!axis && areSpans(texts), yearLastDates(texts)];
  const isClock = axis === "time" || (NAMES_CLOCK.test(name) && !NAMES_DURATION.test(name));
  return texts.map((text, index) => {
    if (hasSpans && /^\d{4}[-/]\d\d$/.test(text)) return {};
    const year = meaning === "years" && /^\d{4}$/.test(text) ? text : undefined;
    const xDate = year ?? dateIn(text) ?? yearLast[index] ?? timeOfDay(text, isClock);
    return xDate ? { xDate } : {};
  });
}

export function hasX({ xDate, xValue }: RowX): boolean {
  return xDate !== undefined || xValue !== undefined;
}

/** Only the fields that are set, so that spreading them overwrites nothing. */
export function xOf({ xDate, xValue }: RowX): RowX {
  return { ...(xDate !== undefined && { xDate }), ...(xValue !== undefined && { xValue }) };
}

/**
 * Gives each cell that has no `xDate` or `xValue` that of its row: from another cell there, or else from its label.
 * The cells are changed in place, since copying them all would slow every update of a consensus.
 */
export function fillRowX(cells: Cell[], rows: readonly string[], xName: string): Cell[] {
  const placed = cells.filter(hasX);
  if (placed.length === cells.length) return cells;
  const axis = placed.length === 0 ? undefined : placed.some(({ xDate }) => xDate) ? "time" : "number";
  const ofLabels = xOfLabels(rows, xName, axis);
  // Where the axis has a multiplier, a label is not its row's number.
  const areLiteral = placed.every(({ xValue, rowIndex }) => {
    const said = ofLabels[rowIndex]!.xValue;
    return !xValue || said === undefined || Math.abs(said / xValue - 1) < 0.5;
  });
  const ofRows = areLiteral ? ofLabels : [];
  for (const cell of placed) ofRows[cell.rowIndex] = xOf(cell);
  for (const cell of cells) if (!hasX(cell)) Object.assign(cell, ofRows[cell.rowIndex]);
  return cells;
}
