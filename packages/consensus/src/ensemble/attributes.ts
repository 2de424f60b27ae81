// What most samples say of a chart besides its values.
import { type ChartKind, type Interval, median, normaliseLabel, type Series } from "@unchart/table";
import { type ErrorBars, tidy } from "../grid.ts";
import { type Cluster, commonest, type Ensemble } from "./ensemble.ts";

export function agreedKind({ members }: Ensemble): ChartKind | undefined {
  return commonest(
    members.flatMap(({ kind }) => kind ?? []),
    String,
  );
}

export function agreedSeries({ spellings }: Cluster): Pick<Series, "mark" | "unit"> {
  const marks = spellings.flatMap(({ about }) => about?.mark ?? []);
  const units = spellings.flatMap(({ about }) => about?.unit ?? []);
  return { mark: commonest(marks, String), unit: commonest(units, normaliseLabel) };
}

/** The median of each end, for the bars that at least half of the cell's samples see. */
export function agreedErrorBars({ errorBars, votes }: Ensemble, column: number, row: number): ErrorBars | undefined {
  const given = errorBars[column]?.[row];
  if (!given) return undefined;
  const agreed = (way: keyof ErrorBars): Interval | undefined => {
    const bars = given.map((each) => each[way]).filter((bar) => bar !== undefined);
    const end = (side: 0 | 1): number => tidy(median(bars.map((bar) => bar[side])));
    return 2 * bars.length >= votes[column]![row]!.length ? [end(0), end(1)] : undefined;
  };
  return { errorBar: agreed("errorBar"), xErrorBar: agreed("xErrorBar") };
}
