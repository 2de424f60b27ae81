// A series with several numbers in a row, such as a box, takes a column for each: "Control: median".
import { STATISTICS, type Statistic } from "./kinds.ts";
import type { Consensus, SeriesInfo } from "./result.ts";
import type { Point, Series } from "./table.ts";

const SUFFIX = new RegExp(`^(?<series>.*?): ?(?<statistic>${STATISTICS.join("|")})(?: (?<count>\\d+))?$`, "is");

/** What a column holds. */
export interface Heading {
  series: string;
  statistic: Statistic;
  /** From 1. A row may have several outliers. */
  count: number;
}

export function columnName({ series, statistic, count }: Heading): string {
  if (count > 1) return `${series}: ${statistic} ${count}`;
  return statistic === "value" ? series : `${series}: ${statistic}`;
}

export function headingOf(column: string): Heading {
  const { series = column, statistic = "value", count = 1 } = SUFFIX.exec(column)?.groups ?? {};
  const heading = { series, statistic: statistic.toLowerCase() as Statistic, count: Number(count) };
  return heading.statistic === "value" && heading.count === 1 ? { ...heading, series: column } : heading;
}

/** The series that a result's column belongs to. */
export function seriesAt({ series }: Pick<Consensus, "series">, columnIndex: number): SeriesInfo | undefined {
  return series?.find(({ columns }) => columns.includes(columnIndex));
}

export type Column<S extends Series> = S & { heading: Heading; seriesIndex: number };

/** A fitted curve shares its legend entry with its points, and must not be taken for them. */
function nameApart({ name, mark }: Series, all: readonly Series[]): string {
  return mark === "fit" && all.some((other) => other.name === name && other.mark !== "fit") ? `${name} (fit)` : name;
}

/** The series cut into columns, each of which has at most one point in a slot. */
export function columnsOf<S extends Series>(all: readonly S[]): Column<S>[] {
  return all.flatMap((own, seriesIndex) => {
    const series = nameApart(own, all);
    const columns = STATISTICS.flatMap((statistic) => {
      const lists: Point[][] = [];
      const taken = new Map<number, number>();
      for (const point of own.points) {
        if ((point.statistic ?? "value") !== statistic) continue;
        const place = taken.get(point.slot) ?? 0;
        taken.set(point.slot, place + 1);
        lists[place] ??= [];
        lists[place].push(point);
      }
      return lists.map((points, place) => ({ points, heading: { series, statistic, count: place + 1 } }));
    });
    const empty = { points: [], heading: { series, statistic: "value", count: 1 } satisfies Heading };
    return (columns.length > 0 ? columns : [empty]).map(({ points, heading }) => ({
      ...own,
      name: columnName(heading),
      points,
      heading,
      seriesIndex,
    }));
  });
}
