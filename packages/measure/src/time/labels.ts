// Dates as people print them on an axis.
import { listOf, normaliseLabel } from "@unchart/table";

/** What one label states. Months count from 1. */
export interface DateParts {
  year?: number;
  quarter?: number;
  month?: number;
  day?: number;
  minutes?: number;
}

/** How to take the numbers that could be a day, a month or a year. */
export const ORDERS = ["month-year", "month-day", "day-month", "year-month"] as const;
export type Order = (typeof ORDERS)[number];

const LANGUAGES = ["en", "fr", "de", "es", "it", "pt", "nl"];
/** Two-digit years up to this are of the 2000s. */
const LAST_SHORT_YEAR = 50;
const CLOCK = /(?:^|[ t])(\d\d?)(?::(\d\d)(?::\d\d)? ?([ap])?\.?m?\.?| ?([ap])\.?m\.?)$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?=.)/;

let monthNames: string[][] | undefined;

function unaccented(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "");
}

/** From 1 to 12, or 0 for a word that starts no month's name. */
export function monthOf(word: string): number {
  if (!/^\p{L}{3}/u.test(word)) return 0;
  monthNames ??= LANGUAGES.map((language) => {
    const { format } = new Intl.DateTimeFormat(language, { month: "long", timeZone: "UTC" });
    return listOf(12, (month) => unaccented(format(Date.UTC(2000, month)).toLowerCase()));
  });
  const stem = unaccented(word.toLowerCase());
  return monthNames.map((names) => 1 + names.findIndex((name) => name.startsWith(stem))).find(Boolean) ?? 0;
}

export function shortMonthName(month: number): string {
  return new Date(Date.UTC(2000, month - 1)).toUTCString().slice(8, 11);
}

function fullYear(digits: string): number {
  const year = Number(digits.replace("'", ""));
  return year >= 100 ? year : year + (year <= LAST_SHORT_YEAR ? 2000 : 1900);
}

function isSurelyYear(token: string): boolean {
  return /^(?:1[5-9]\d\d|2[01]\d\d|'\d\d)$/.test(token);
}

/** Which part each of the numbers that are left is, given the parts that are known. */
function partsFor(
  count: number,
  { year, month, quarter }: DateParts,
  isYearFirst: boolean,
  order: Order,
): (keyof DateParts)[] | undefined {
  const dayFirst = order === "day-month";
  if (quarter) return count === 1 && !year ? ["year"] : undefined;
  if (month && year) return count === 1 ? ["day"] : undefined;
  if (month)
    return count === 1
      ? [order.includes("year") ? "year" : "day"]
      : order === "year-month"
        ? ["year", "day"]
        : ["day", "year"];
  if (year) return count === 1 ? ["month"] : dayFirst && !isYearFirst ? ["day", "month"] : ["month", "day"];
  if (count === 1) return [order.includes("year") ? "year" : "day"];
  if (count === 2) return order.split("-") as (keyof DateParts)[];
  return order === "year-month"
    ? ["year", "month", "day"]
    : dayFirst
      ? ["day", "month", "year"]
      : ["month", "day", "year"];
}

/** The parts that a label states, or `undefined` if it is no date. */
export function partsOf(label: string, order: Order): DateParts | undefined {
  const parts: DateParts = {};
  let text = normaliseLabel(label).replace(WEEKDAY, "");
  const [clock, hour, minute = "0", half = "", bareHalf = ""] = CLOCK.exec(text) ?? [];
  if (clock && Number(hour) <= 24 && Number(minute) < 60) {
    parts.minutes =
      60 * (half || bareHalf ? (Number(hour) % 12) + (half + bareHalf === "p" ? 12 : 0) : Number(hour)) +
      Number(minute);
    text = text.slice(0, -clock.length);
  }
  text = text
    .replace(/^([1-4])[qt](?![a-z])(?=.\d)/, "q$1 ")
    .replace(/(?<![a-z])q([1-4])/, (_, quarter) => {
      parts.quarter = Number(quarter);
      return " ";
    })
    .replace(/^(?:fy|cy) ?(\d\d)$/, "'$1")
    .replace(/^(?:fy|cy) ?(?=\d{4}$)|(?<=\d{4}) ?(?:\(?[efpa]\)?|\*+)$|(?<=\d)(?:st|nd|rd|th)\b/, "")
    .replace(/(?<=\d\d)m(?=\d\d?$)/, " ");
  const tokens = text.match(/'?\d+|\p{L}+|[^-/.,: ]/gu) ?? [];
  const numbers: string[] = [];
  for (const token of tokens) {
    if (isSurelyYear(token) && !parts.year) parts.year = fullYear(token);
    else if (/^\d\d?$/.test(token)) numbers.push(token);
    else if (monthOf(token) && !parts.month) parts.month = monthOf(token);
    else return undefined;
  }
  const names = numbers.length === 0 ? [] : partsFor(numbers.length, parts, isSurelyYear(tokens[0]!), order);
  if (names?.length !== numbers.length || /^-/.test(text)) return undefined;
  for (const [index, name] of names.entries()) {
    if (name === "year" && numbers[index]!.length < 2) return undefined;
    parts[name] = name === "year" ? fullYear(numbers[index]!) : Number(numbers[index]);
  }
  const { month = 1, day = 1 } = parts;
  return Object.keys(parts).length > 0 && month >= 1 && month <= 12 && day >= 1 && day <= 31 ? parts : undefined;
}

/** Months that are given by their initials, written out. */
export function withMonthsSpelt(labels: readonly string[]): readonly string[] {
  const areInitials = labels.length >= 5 && labels.every((label) => /^[A-Z]\b/.test(label));
  const start = areInitials
    ? "JFMAMJJASOND".repeat(2 + labels.length / 12).indexOf(labels.map(([first]) => first).join(""))
    : -1;
  return start < 0 ? labels : labels.map((label, index) => shortMonthName(1 + start + index) + label.slice(1));
}

/** The label with placeholders for its day and month, so that the rows between labels can be written alike. */
export function formOf(label: string, { month, day }: DateParts): string {
  const left = { m: month, d: day };
  return label.replace(/\p{L}+|\d+/gu, (token) => {
    const isName = monthOf(token) > 0;
    const part = isName ? "m" : (["m", "d"] as const).find((name) => left[name] === Number(token));
    if (!part) return token;
    left[part] = undefined;
    return isName ? "{month}" : token.startsWith("0") ? `{${part}${part}}` : `{${part}}`;
  });
}
