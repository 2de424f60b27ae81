import { mean, median } from "@unchart/table";
import type { Random } from "../random.ts";
import { type Content, extentOf, hasBars, type Indicator, type Kind } from "./chart.ts";

type Country = Indicator["countries"][number];

const FEWEST_YEARS = 8;
/** Shares of the y axis: the usual height of a series that can be read, and the gap that tells two apart. */
const LEAST_HEIGHT = 0.04;
const LEAST_GAP = 0.03;

/** The longest stretch of years in a row, since libraries differ in how they bridge a gap. */
function longestRun(years: Iterable<number>): number[] {
  const runs: number[][] = [];
  for (const year of [...years].sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === year - 1) runs.at(-1)!.push(year);
    else runs.push([year]);
  }
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), []);
}

function unbroken({ name, values }: Country): Country {
  return { name, values: new Map(longestRun(values.keys()).map((year) => [year, values.get(year)!])) };
}

function yearsToShow(kind: Kind, countries: readonly Country[], random: Random): number[] {
  const years = [...new Set(countries.flatMap(({ values }) => [...values.keys()]))].sort((a, b) => a - b);
  if (kind === "line") return years;
  if (kind === "area") return longestRun(years.filter((year) => countries.every(({ values }) => values.has(year))));
  const count = Math.min(years.length, random.integer(10, kind === "grouped_bar" ? 15 : 20));
  return Array.from({ length: count }, (_, step) => years[Math.round((step * (years.length - 1)) / (count - 1))]!);
}

/** Whether a careful person could read every series: none is too short, too flat or hidden under another. */
function isLegible(content: Content): boolean {
  const shown = content.series.map(({ values }) => values.filter((value) => value !== null));
  if (shown.some((values) => values.length < FEWEST_YEARS)) return false;
  const isFilled = content.isStacked || content.kind === "area";
  if (isFilled && shown.flat().some((value) => value < 0)) return false;
  const [low, high] = extentOf(content);
  const span = Math.max(high, 0) - Math.min(low, 0);
  if (shown.some((values) => median(values.map(Math.abs)) <= LEAST_HEIGHT * span)) return false;
  if (content.isStacked || hasBars(content)) return true;
  return content.series.every(({ values }, index) =>
    content.series.slice(0, index).every((other) => {
      const gaps = values.flatMap((value, row) => {
        const beside = other.values[row]!;
        return value === null || beside === null ? [] : [Math.abs(value - beside)];
      });
      return gaps.length === 0 || mean(gaps) > LEAST_GAP * span;
    }),
  );
}

/** A few countries of an indicator, or `undefined` if those drawn by lot make no legible chart. */
export function chooseContent(kind: Kind, indicator: Indicator, random: Random): Content | undefined {
  const drawn = random.some(indicator.countries, random.pick([2, 2, 3, 3, 3, 4]));
  const countries = hasBars({ kind }) ? drawn : drawn.map(unbroken);
  const years = yearsToShow(kind, countries, random);
  const content: Content = {
    kind,
    // Overlaid areas show through each other, and more than three blend past telling apart.
    isStacked: kind === "stacked_bar" || (kind === "area" && (countries.length > 3 || random.chance(0.7))),
    yName: indicator.name,
    years,
    series: countries.map(({ name, values }) => ({ name, values: years.map((year) => values.get(year) ?? null) })),
  };
  return isLegible(content) ? content : undefined;
}
