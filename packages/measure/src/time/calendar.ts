import type { Period } from "@unchart/table";

export type TimeUnit = "year" | "quarter" | "month" | "day" | "minute";

/** How the values of a time axis, which are years with a fraction, stand for dates. */
export interface Calendar {
  /** The finest unit that the labels name. */
  unit: TimeUnit;
  /** True when all months are equally long on the axis, as when each is a category. */
  hasEvenMonths: boolean;
  /** The coarsest part of a date that the chart states. The rest is made up, and must not reach a result. */
  stated: "year" | "month" | "time";
  /** True when labels stand between tick marks, in the middles of their periods. */
  isFenced?: boolean;
  /** True when the labels could be read in another order of day, month and year. */
  isAmbiguous?: boolean;
  /** Where no year is stated: a label with `{month}`, `{m}`, `{mm}`, `{d}` and `{dd}` for its parts. */
  form?: string;
}

export const DAY = 86_400_000;
export const MINUTE = 60_000;

function monthStart(months: number): number {
  return Date.UTC(Math.floor(months / 12), months % 12);
}

/** A time in milliseconds as a year with a fraction. */
export function yearsAt(time: number, hasEvenMonths: boolean): number {
  const date = new Date(time);
  const [first, count] = [
    12 * date.getUTCFullYear() + (hasEvenMonths ? date.getUTCMonth() : 0),
    hasEvenMonths ? 1 : 12,
  ];
  return (first + (count * (time - monthStart(first))) / (monthStart(first + count) - monthStart(first))) / 12;
}

export function timeAt(years: number, hasEvenMonths: boolean): number {
  const count = hasEvenMonths ? 1 : 12;
  const first = count * Math.floor((12 * years) / count);
  return monthStart(first) + ((12 * years - first) / count) * (monthStart(first + count) - monthStart(first));
}

const MONTHS_IN = { year: 12, quarter: 3, month: 1 };

/** How many of the unit have passed at this value of the axis, since some fixed time. */
export function countAt(years: number, unit: TimeUnit, { hasEvenMonths }: Calendar): number {
  const time = timeAt(years, hasEvenMonths);
  if (unit === "day" || unit === "minute") return time / (unit === "day" ? DAY : MINUTE);
  return (12 * yearsAt(time, true)) / MONTHS_IN[unit];
}

/** The period with this whole count. */
export function periodAt(count: number, unit: TimeUnit): Period {
  if (unit === "minute") return { unit: "time", start: new Date(count * MINUTE) };
  return { unit, start: new Date(unit === "day" ? count * DAY : monthStart(count * MONTHS_IN[unit])) };
}
