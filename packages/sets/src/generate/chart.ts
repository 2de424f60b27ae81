import { sum, type Table } from "@unchart/table";

export const KINDS = ["line", "area", "grouped_bar", "stacked_bar"] as const;
export type Kind = (typeof KINDS)[number];

export const X_NAME = "Year";

/** A quantity by country and year. */
export interface Indicator {
  name: string;
  countries: { name: string; values: ReadonlyMap<number, number> }[];
}

/** What a chart shows, whichever library draws it. */
export interface Content {
  kind: Kind;
  isStacked: boolean;
  yName: string;
  years: number[];
  /** A value, or `null`, for each year. */
  series: { name: string; values: (number | null)[] }[];
}

export interface Pen {
  colour: string;
  /** Lengths of ink and gap; empty for a solid line. */
  dash: number[];
  marker: "circle" | "square" | "triangle" | "diamond";
}

export interface Theme {
  paper: string;
  /** Behind the marks. */
  ground: string;
  ink: string;
  grid: string;
}

export interface Style extends Theme {
  title: string;
  width: number;
  height: number;
  /** Pixels for each unit of the other lengths. */
  pixelRatio: number;
  font: string;
  fontSize: number;
  gridLines: "none" | "y" | "both";
  gridDash: number[];
  hasFrame: boolean;
  legend: "top" | "bottom" | "right" | "inside";
  /** One for each series. */
  pens: Pen[];
  lineWidth: number;
  /** 0 for no markers. */
  markerRadius: number;
  fillOpacity: number;
  /** The share of each year's room that its bars leave empty. */
  barGap: number;
  startsAtZero: boolean;
  numbers: "plain" | "grouped" | "short";
  /** Degrees by which the years under bars are turned. */
  labelAngle: number;
  /** What the y axis must reach for a legend inside to cover no mark. */
  yReach: number | undefined;
}

/** Gives a PNG. */
export type Library = (content: Content, style: Style) => Promise<Buffer>;

export function hasBars({ kind }: Pick<Content, "kind">): boolean {
  return kind.endsWith("_bar");
}

/** The least and greatest height of any mark. */
export function extentOf({ isStacked, years, series }: Content): [number, number] {
  const heights = isStacked
    ? years.map((_, row) => sum(series.map(({ values }) => values[row] ?? 0)))
    : series.flatMap(({ values }) => values.filter((value) => value !== null));
  return [Math.min(...heights), Math.max(...heights)];
}

/** A record for each mark, as grammars of graphics take their data. */
export function recordsOf({ years, series }: Content): { year: number; name: string; order: number; value: number }[] {
  return series.flatMap(({ name, values }, order) =>
    values.flatMap((value, row) => (value === null ? [] : [{ year: years[row]!, name, order, value }])),
  );
}

export function tableOf({ years, series }: Content): Table {
  return {
    xName: X_NAME,
    series: series.map(({ name, values }) => ({
      name,
      points: values.flatMap((value, slot) => (value === null ? [] : [{ x: String(years[slot]), slot, value }])),
    })),
  };
}
