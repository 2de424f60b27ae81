import { mean, median, type Period, quantile, type Scale, valueAt, xDateOf } from "@unchart/table";
import { gapsOf } from "../spans.ts";
import { type Calendar, countAt, periodAt, type TimeUnit } from "./calendar.ts";
import { shortMonthName } from "./labels.ts";

/** A place on a time axis, by name. */
export interface Dated {
  /** Absent where the chart states no year. */
  xDate?: string;
  /** For a row that has no printed label. */
  label: string;
  unit: TimeUnit;
}

const UNITS: readonly TimeUnit[] = ["year", "quarter", "month", "day", "minute"];
const ROUND_MINUTES = [60, 30, 15, 10, 5, 1];
/** Months differ in length, so monthly points that are evenly spaced stray by this share of a unit. */
const UNEVENNESS = { year: 0.02, quarter: 0.05, month: 0.12, day: 0.05, minute: 0 };

function named(period: Period, unit: TimeUnit, { stated, form = "" }: Calendar): Dated {
  const full = xDateOf(period);
  if (stated === "year" && !(form && unit === "day")) return { xDate: full, label: full, unit };
  const clock = period.start.toISOString().slice(11, 16);
  if (stated === "time") return { xDate: clock, label: clock, unit };
  if (unit === "quarter") return { label: full.slice(5), unit };
  const [month, day] = [period.start.getUTCMonth() + 1, period.start.getUTCDate()];
  const parts: Record<string, string> = {
    month: shortMonthName(month),
    m: `${month}`,
    mm: `${month}`.padStart(2, "0"),
    d: `${day}`,
    dd: `${day}`.padStart(2, "0"),
  };
  const usable =
    unit === "month" ? "{month}" : /\{d/.test(form) && /\{m/.test(form) && unit === "day" ? form : "{month} {d}";
  return {
    ...(stated === "year" && { xDate: full }),
    label: usable.replace(/\{(\w+)\}/g, (_, part) => parts[part]!) + (unit === "minute" ? ` ${clock}` : ""),
    unit,
  };
}

/** The whole counts of points that keep to one place in their periods: the start, the middle or the end. */
function onLattice(counts: readonly number[], slack: number): number[] | undefined {
  const [cos, sin] = [Math.cos, Math.sin].map((wave) => mean(counts.map((count) => wave(2 * Math.PI * count))));
  const turn = Math.atan2(sin!, cos!) / (2 * Math.PI);
  const phase = turn < -0.3 ? turn + 1 : turn;
  const wholes = counts.map((count) => Math.round(count - phase));
  const misses = counts.map((count, index) => Math.abs(count - phase - wholes[index]!));
  const isUsual = counts.length > 4 || Math.min(Math.abs(phase), Math.abs(phase - 0.5)) <= 2 * slack;
  const areApart = new Set(wholes).size >= 0.9 * counts.length;
  return isUsual && areApart && (slack === Infinity || quantile(misses, 0.9) <= Math.min(slack, 0.3))
    ? wholes
    : undefined;
}

/**
 * Dates the points of one series, at the frequency that they have. `slack` is how many pixels each may be off, and is
 * infinite for points that have labels, whose unit they then take.
 * Points that keep to none, as those picked along a curve, get the coarsest unit that tells them apart.
 */
export function datesAt(pixels: readonly number[], scale: Scale, calendar: Calendar, slack: number): Dated[] {
  const distinct = [...new Set(pixels)];
  const countsIn = (unit: TimeUnit, places: readonly number[]): number[] =>
    places.map((pixel) => countAt(valueAt(scale, pixel), unit, calendar));
  const perPixel = (unit: TimeUnit): number => Math.abs(gapsOf(countsIn(unit, [pixels[0]!, pixels[0]! + 1]))[0]!);
  const byPixel = (wholes: readonly number[], unit: TimeUnit): Dated[] => {
    const dates = new Map(
      distinct.map((pixel, index) => [pixel, named(periodAt(wholes[index]!, unit), unit, calendar)]),
    );
    return pixels.map((pixel) => dates.get(pixel)!);
  };
  const usable = UNITS.slice(
    UNITS.indexOf(calendar.unit),
    calendar.unit === "minute" || (calendar.unit === "day" && perPixel("day") < 0.05) ? undefined : -1,
  );
  for (const unit of usable) {
    for (const step of unit === "minute" ? ROUND_MINUTES : [1]) {
      const counts = countsIn(unit, distinct).map((count) => count / step);
      const wholes = onLattice(counts, (slack * perPixel(unit)) / step + UNEVENNESS[unit]);
      if (wholes)
        return byPixel(
          wholes.map((count) => count * step),
          unit,
        );
    }
  }
  const spacing = median(gapsOf(distinct.toSorted((a, b) => a - b)));
  const unit = usable.find((each) => perPixel(each) * Math.min(spacing, 2) >= 0.9) ?? usable.at(-1)!;
  return byPixel(countsIn(unit, distinct).map(Math.round), unit);
}
