import type { ChartKind, MarkKind, Statistic } from "./kinds.ts";

export type Interval = [low: number, high: number];

export interface Point {
  /** The label on the x axis: a category, a number or a date. */
  x: string;
  /** The point's place in the chart's order. Points that share a slot share a row, so labels may repeat. */
  slot: number;
  value: number;
  /** `value` where absent. A box is several points in one slot, and so are its outliers. */
  statistic?: Statistic;
  /** On a time axis: 2023, 2023-Q2, 2023-06, 2023-06-15, 2023-06-15T19:00, or 19:00. Never with a year made up. */
  xDate?: string;
  /** On a numeric axis. */
  xValue?: number;
  /** The ends of an error bar that the chart itself draws. An arm that is not drawn ends at the value. */
  errorBar?: Interval;
  /** The same along the x axis. */
  xErrorBar?: Interval;
}

export interface Series<P extends Point = Point> {
  name: string;
  mark?: MarkKind;
  unit?: string;
  points: P[];
}

/** Series of points. A missing value is a missing point. Rows and columns are a view: see `rowsOf`. */
export interface Table<S extends Series = Series> {
  /** What the x labels are, such as "Year"; empty where the chart does not say. */
  xName: string;
  /** As a model calls the chart. A measurement says it beside its table. */
  kind?: ChartKind;
  series: S[];
}

export interface Row<P extends Point = Point> {
  x: string;
  /** One place per series. */
  points: (P | undefined)[];
}

/** For series that have one point in a slot at most, which `columnsOf` makes of any. */
export function rowsOf<P extends Point>({ series }: Table<Series<P>>): Row<P>[] {
  const bySlot = new Map<number, Row<P>>();
  series.forEach(({ points }, column) => {
    for (const point of points) {
      const row = bySlot.get(point.slot) ?? { x: point.x, points: series.map((): P | undefined => undefined) };
      row.points[column] = point;
      bySlot.set(point.slot, row);
    }
  });
  return [...bySlot].sort(([a], [b]) => a - b).map(([, row]) => row);
}
