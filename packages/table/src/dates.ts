// An `xDate` is 2023, 2023-Q2, 2023-06, 2023-06-15, 2023-06-15T19:00, or a time of day alone: 19:00.

const MONTHS = "january february march april may june july august september october november december".split(" ");

const X_DATE =
  /^(?<year>\d{4})(?:-Q(?<quarter>[1-4])|-(?<month>\d\d)(?:-(?<day>\d\d)(?:[T ](?<time>(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?))?)?)?$/;
const TIME_OF_DAY = /^(?:(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?|24:00)$/;

/** The ways of writing a date in which nothing can be taken for something else. They match normalised labels. */
const DATE_FORMS: readonly RegExp[] = [
  /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?:[t ](?<time>\d\d:\d\d(?::\d\d)?))?$/,
  /^(?<year>\d{4})(?:[-/]| ?m)(?<month>\d\d?)$/,
  /^(?<month>\d\d?)[-/](?<year>\d{4})$/,
  /^(?<year>\d{4})[-: ]?q(?<quarter>[1-4])$/,
  /^q(?<quarter>[1-4])[- ]?(?<year>\d{4})$/,
  /^(?:(?<day>\d\d?)[- ])?(?<name>[a-z]+)\.?,?[- ](?<year>\d{4})$/,
  /^(?<name>[a-z]+)\.? (?<day>\d\d?),? (?<year>\d{4})$/,
  /^(?<year>\d{4})[- ](?<name>[a-z]+)$/,
];

export type DateUnit = "year" | "quarter" | "month" | "day" | "time";

/** The stretch of time that a date names. */
export interface Period {
  unit: DateUnit;
  /** In UTC, which stands for the chart's own time zone. */
  start: Date;
}

/** `undefined` for a time of day alone, and for anything that is not an `xDate` of the calendar. */
export function periodOf(xDate: string): Period | undefined {
  const { year, quarter, month, day, time } = X_DATE.exec(xDate)?.groups ?? {};
  if (!year) return undefined;
  const first = `${year}-${month ?? String(Number(quarter ?? 1) * 3 - 2).padStart(2, "0")}-${day ?? "01"}`;
  const start = new Date(`${first}T${time ?? "00:00"}Z`);
  // JavaScript takes 30 February for a day in March.
  if (Number.isNaN(start.getTime()) || !start.toISOString().startsWith(first)) return undefined;
  return { unit: time ? "time" : day ? "day" : month ? "month" : quarter ? "quarter" : "year", start };
}

export function xDateOf({ unit, start }: Period): string {
  const text = start.toISOString();
  if (unit === "quarter") return `${text.slice(0, 4)}-Q${Math.floor(start.getUTCMonth() / 3) + 1}`;
  return text.slice(0, { year: 4, month: 7, day: 10, time: start.getUTCSeconds() ? 19 : 16 }[unit]);
}

export function isXDate(text: string): boolean {
  return TIME_OF_DAY.test(text) || periodOf(text) !== undefined;
}

/** The start of a date as its year with a fraction, in which every month is equally long. */
export function decimalYearOf(xDate: string): number | undefined {
  const start = periodOf(xDate)?.start;
  if (!start) return undefined;
  const hours = start.getUTCHours() + start.getUTCMinutes() / 60 + start.getUTCSeconds() / 3600;
  return start.getUTCFullYear() + (start.getUTCMonth() + (start.getUTCDate() - 1 + hours / 24) / 31) / 12;
}

/** A time of day as the hours since midnight. */
export function hoursOf(time: string): number | undefined {
  if (!TIME_OF_DAY.test(time)) return undefined;
  return time.split(":").reduce((hours, part, place) => hours + Number(part) / 60 ** place, 0);
}

function monthNumber(name: string): number {
  return name.length < 3 ? 0 : MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

/** The `xDate` of a normalised label that states a year and a part of it. */
export function dateIn(label: string): string | undefined {
  for (const form of DATE_FORMS) {
    const parts = form.exec(label)?.groups;
    if (!parts) continue;
    const { year, quarter, month, name, day, time } = parts;
    const numbers = quarter ? [`Q${quarter}`] : [month ?? String(monthNumber(name!)), ...(day ? [day] : [])];
    const xDate = [year, ...numbers.map((number) => number.padStart(2, "0"))].join("-") + (time ? `T${time}` : "");
    return periodOf(xDate) && xDate;
  }
  return undefined;
}
