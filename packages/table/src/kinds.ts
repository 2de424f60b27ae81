export const CHART_KINDS = [
  "bar",
  "line",
  "area",
  "scatter",
  "pie",
  "combo",
  "box",
  "forest",
  "survival",
  "heatmap",
] as const;
export type ChartKind = (typeof CHART_KINDS)[number];

/** What a series is drawn with. A `fit` is a fitted curve, which is a series apart from the points that it fits. */
export const MARK_KINDS = ["bar", "line", "step", "area", "point", "slice", "box", "tile", "fit"] as const;
export type MarkKind = (typeof MARK_KINDS)[number];

/** Which of a mark's numbers a cell holds. Most marks have only a `value`. */
export const STATISTICS = ["value", "min", "q1", "median", "q3", "max", "outlier", "censored", "at-risk"] as const;
export type Statistic = (typeof STATISTICS)[number];

const KIND_OF_MARK: Record<MarkKind, ChartKind> = {
  bar: "bar",
  line: "line",
  step: "line",
  fit: "line",
  area: "area",
  point: "scatter",
  slice: "pie",
  box: "box",
  tile: "heatmap",
};

/** The kind of chart that has these marks. Forest plots and survival curves cannot be told by their marks alone. */
export function kindOfMarks(marks: readonly MarkKind[]): ChartKind | undefined {
  // A fitted curve leaves a scatter plot one, and so do the points strewn over a box.
  const isAside = (mark: MarkKind): boolean => mark === "fit" || (mark === "point" && marks.includes("box"));
  const main = marks.every(isAside) ? marks : marks.filter((mark) => !isAside(mark));
  const kinds = [...new Set(main.map((mark) => KIND_OF_MARK[mark]))];
  return kinds.length > 1 ? "combo" : kinds[0];
}
