import { leastBy, median, xOfLabels } from "@unchart/table";
import { type Anchor, type Fit, fitScale } from "../fit.ts";
import { gapsOf } from "../spans.ts";
import { type Calendar, DAY, MINUTE, type TimeUnit, yearsAt } from "./calendar.ts";
import { type DateParts, formOf, ORDERS, type Order, partsOf, withMonthsSpelt } from "./labels.ts";

export interface DateLabel {
  text: string;
  pixel: number;
  /** A label of the second level that it stands under. */
  group?: string | undefined;
}

/** The text round an axis, which may say that its numbers are years, or in which year its dates lie. */
export interface TimeContext {
  axisTitle: string;
  title: string;
  /** The years that the rest of the page mentions. */
  years: readonly number[];
}

export interface TimeFit extends Fit<Anchor & { index: number }> {
  calendar: Calendar;
}

/** Stand-ins for a year that is not stated: a common year, a leap year, and the year before one. */
const NOMINAL_YEARS = [2001, 2000, 2003];

export function yearsIn(text: string): number[] {
  return [...text.matchAll(/(?<![\d.,])(?:19|20)\d\d(?!\d| ?= ?100)/g)].map(([year]) => Number(year));
}

function timeOf({ year, quarter, month, day = 1, minutes = 0 }: DateParts): number {
  return Date.UTC(year!, (month ?? 3 * (quarter ?? 1) - 2) - 1, day) + minutes * MINUTE;
}

/** The first time after `beside`, or with `way` -1 the last before it, that has the parts which the label states. */
function nextTo(beside: number, parts: DateParts, way: 1 | -1): number {
  if (parts.year) return timeOf(parts);
  const date = new Date(beside);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + 1];
  const moved = (steps: number): number => {
    if (parts.month || parts.quarter) return timeOf({ ...parts, year: year + steps });
    return parts.day
      ? timeOf({ ...parts, year, month: month + steps })
      : timeOf({ ...parts, year, month, day: date.getUTCDate() + steps });
  };
  return way * (moved(0) - beside) > 0 ? moved(0) : moved(way);
}

/** Each label's time, with what it leaves out taken from its neighbours, starting at the label `first`. */
function timesOf(labels: readonly (DateParts | undefined)[], first: number, year: number): (number | undefined)[] {
  const times = labels.map((): number | undefined => undefined);
  times[first] = timeOf({ year, ...labels[first] });
  for (const way of [1, -1] as const) {
    for (let index = first + way, last = times[first]!; index >= 0 && index < labels.length; index += way) {
      if (!labels[index]) continue;
      last = nextTo(last, labels[index]!, way);
      times[index] = last;
    }
  }
  return times;
}

function unitOf(labels: readonly DateParts[]): TimeUnit {
  const has = (part: keyof DateParts): boolean => labels.some((label) => label[part] !== undefined);
  return has("minutes") ? "minute" : has("day") ? "day" : has("month") ? "month" : has("quarter") ? "quarter" : "year";
}

/** The labels' parts, with the year that is stated once: in a second level of labels, or in a title. */
function withYear(
  labels: readonly DateLabel[],
  order: Order,
  { axisTitle, title }: TimeContext,
): (DateParts | undefined)[] {
  const texts = withMonthsSpelt(labels.map(({ text }) => text));
  const parts = labels.map(({ group }, index) => {
    const [own, shared] = [
      partsOf(texts[index]!, order),
      group === undefined ? undefined : partsOf(group, "month-year"),
    ];
    return own && { ...shared, ...own };
  });
  const isDated = (label?: DateParts): boolean => Boolean(label?.month ?? label?.quarter);
  const [first, last] = [parts.findIndex(isDated), parts.findLastIndex(isDated)];
  if (parts.some((label) => label?.year) || first < 0) return parts;
  const years = [...new Set([axisTitle, title].map(yearsIn).find(({ length }) => length > 0))].sort();
  const turns = new Date(timesOf(parts, first, NOMINAL_YEARS[0]!)[last]!).getUTCFullYear() - NOMINAL_YEARS[0]!;
  // A plotting program writes the date of the last label at the axis's end.
  const isOffset = /^\d{4}(?:-\w+)+$/.test(axisTitle) && years.length === 1;
  if (isOffset || years.at(-1)! - years[0]! === turns) parts[last] = { ...parts[last], year: years.at(-1)! };
  return parts;
}

function fitsInOrder(labels: readonly DateLabel[], order: Order, context: TimeContext, slack: number): TimeFit[] {
  const parts = withYear(labels, order, context);
  const stated = parts.some((label) => label?.year)
    ? "year"
    : parts.some((label) => label?.month ?? label?.quarter)
      ? "month"
      : "time";
  const first = parts.findIndex(
    (label) =>
      ({ year: label?.year, month: label?.month ?? label?.quarter, time: label?.minutes })[stated] !== undefined,
  );
  if (first < 0) return [];
  return NOMINAL_YEARS.slice(0, stated === "month" ? undefined : 1).flatMap((year) => {
    const times = timesOf(parts, first, year);
    // 29 February of a common year would pass for 1 March.
    const isReal = (index: number): boolean =>
      !parts[index]!.day ||
      new Date(times[index]! - (parts[index]!.minutes ?? 0) * MINUTE).getUTCDate() === parts[index]!.day;
    return [false, true].flatMap((hasEvenMonths): TimeFit[] => {
      const anchors = labels.flatMap(({ pixel }, index) =>
        times[index] !== undefined && isReal(index)
          ? { index, pixel, value: yearsAt(times[index], hasEvenMonths) }
          : [],
      );
      const fit = fitScale(anchors, slack);
      if (!fit || fit.scale.log) return [];
      const unit = unitOf(fit.inliers.map(({ index }) => parts[index]!));
      const sample = leastBy(fit.inliers, ({ index }) => (parts[index]!.month ? (parts[index]!.day ?? 0) : 99))!.index;
      const isYearless = labels.every(({ text, group }) => !group && !partsOf(text, order)?.year);
      const form = stated !== "time" && isYearless ? formOf(labels[sample]!.text, parts[sample]!) : undefined;
      return hasEvenMonths && (unit === "minute" || unit === "year")
        ? []
        : [{ ...fit, calendar: { unit, hasEvenMonths, stated, form } }];
    });
  });
}

/** Whether labels that are all bare numbers are years. Two digits need a sign of it: a leading 0, a new century, or the page's text. */
function areYears(texts: readonly string[], { axisTitle, years }: TimeContext): boolean {
  const long = texts.filter((text) => /^\d{4}$/.test(text));
  const steps = gapsOf(texts.map(Number));
  if (long.length >= 0.7 * texts.length) {
    const isSparse = long.every((text) => Number(text) % 100 === 0) || /[([/]/.test(axisTitle);
    const areLikely = long.filter((text) => /^(?:1[5-9]|2[01])/.test(text)).length > 0.7 * long.length;
    return xOfLabels(long, axisTitle).some(({ xDate }) => xDate) || (!isSparse && areLikely);
  }
  if (texts.filter((text) => /^\d\d(?:\d\d)?$/.test(text)).length < 0.9 * texts.length) return false;
  if (long.length > 0) return long.every((text) => /^(?:19|20)/.test(text));
  if ((axisTitle && !/^years?$/i.test(axisTitle)) || median(steps) > 10) return false;
  const last = 2000 + Number(texts.at(-1));
  const isMentioned =
    median(steps) <= 4 &&
    texts.length >= 3 &&
    years.some((year) => Math.abs(year - last) <= Math.max(2, median(steps)));
  return (
    isMentioned ||
    steps.some((step) => step < -80) ||
    (texts.some((text) => /^0\d/.test(text)) && years.length > 0 && texts[0] !== "01")
  );
}

/** "2011-12" among "2010-11" and "2012-13", or "10-19" beside "20-29". */
function areRanges(texts: readonly string[]): boolean {
  const pairs = texts.flatMap((text) => {
    const [, from, to] = /^(?:\d\d)?(\d?\d) ?[-–/] ?(?:\d\d)?(\d?\d)$/.exec(text) ?? [];
    return from ? [(100 + Number(to) - Number(from)) % 100] : [];
  });
  const usual = median(pairs);
  return (
    pairs.length > 0.6 * texts.length &&
    usual > 0 &&
    pairs.filter((length) => length === usual).length > 0.6 * pairs.length
  );
}

/** The orders to try, the likeliest first. "Jan-12" is a month of a year, and "Jan 12" a day, unless the labels say otherwise. */
function ordersFor(texts: readonly string[]): readonly Order[] {
  const named = texts.map((text) => /^(\p{L}{3,})\.? ?(\d\d)$/u.exec(text)).filter((match) => match !== null);
  const varies = (part: number): boolean => new Set(named.map((match) => match[part])).size > 1;
  const isDayFirst = texts.some((text) => /^\d\d?[- ]?\p{L}{3,}\.?$|^\d\d?\.\d\d?\./u.test(text));
  if (isDayFirst) return ["day-month", "month-day", "month-year", "year-month"];
  return named.length > texts.length / 2 && !(varies(1) && varies(2))
    ? ["month-day", "day-month", "month-year", "year-month"]
    : ORDERS;
}

/** The time scale that the labels fit, if they are dates or times of day. */
export function fitTime(labels: readonly DateLabel[], context: TimeContext, slack: number): TimeFit | undefined {
  const texts = labels.map(({ text }) => text);
  const isBare = (text: string): boolean => /^[-−]?[\d,]*\.?\d+$/.test(text);
  const isAnchored = [...texts, ...labels.flatMap(({ group }) => group ?? [])].some(
    (text) => /\p{L}{3}/u.test(text) && partsOf(text, "month-day"),
  );
  const areBare = !isAnchored && texts.filter(isBare).length > texts.length / 2;
  if ((areBare && !areYears(texts.filter(isBare), context)) || areRanges(texts)) return undefined;
  const cost = ({ inliers, scatter, calendar }: TimeFit): number =>
    scatter + (calendar.hasEvenMonths ? 0.1 : 0) - 100 * inliers.length;
  const fits = (areBare ? ORDERS.slice(0, 1) : ordersFor(texts)).flatMap(
    (order) => leastBy(fitsInOrder(labels, order, context, slack), cost) ?? [],
  );
  const best = leastBy(fits, ({ inliers, scale }) => -inliers.length + (scale.slope < 0 ? 0.5 : 0));
  if (!best || best.inliers.length < Math.max(2, (areBare ? 0.45 : 0.6) * labels.length)) return undefined;
  const differs = ({ inliers, scale }: TimeFit): boolean =>
    inliers.length === best.inliers.length && scale.slope > 0 && Math.abs(Math.log(scale.slope / best.scale.slope)) > 1;
  const areNumeric = texts.every((text) => !/\p{L}/u.test(text));
  // Ratios such as 1:10 and 1:5 run backwards, and so seem to be most of a day apart.
  const areRatios =
    best.calendar.stated === "time" && median(gapsOf(best.inliers.map(({ value }) => value))) * 365 * DAY > 0.55 * DAY;
  return areRatios
    ? undefined
    : { ...best, calendar: { ...best.calendar, isAmbiguous: areNumeric && fits.some(differs) } };
}
