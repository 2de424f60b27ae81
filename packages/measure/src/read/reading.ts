import type { Box, ChartKind, Colour, DoubtCode, MarkKind, Position, Statistic } from "@unchart/table";
import type { Estimate } from "../kinds/forest/intervals.ts";
import type { Scene } from "../scene.ts";

/** One data point, in the scene's pixels. */
export interface Mark {
  /** A bar's end, a vertex, a marker's centre, an area's edge. */
  at: Position;
  /** Along the value axis: where a stacked segment starts. Absent when the value is read off the axis. */
  from?: number;
  /** Half the width, in pixels, of the 90% interval of `at` (and `from`) along the value axis. */
  error: number;
  /** The index of the station that the mark belongs to. Absent when x is free. */
  station?: number;
  /** Along the value axis: the ends of the chart's own error bar. */
  errorBar?: [number, number];
  /** The same along the x axis. */
  xErrorBar?: [number, number];
  /** Which of a box's numbers it is. */
  statistic?: Statistic;
  /** What a bar or a segment fills, which is where its printed value is looked for. */
  body?: Box;
  /** A slice's size as a percentage of its pie. `error` is then in percentage points. */
  share?: number;
  /** The value's own text, where the reader had to find it. */
  printed?: string;
  /** The value and its interval as they are printed in its row. */
  stated?: Estimate;
  /** Set when `at` comes from a vector path. */
  exact?: boolean;
  doubt?: DoubtCode;
}

export interface Track {
  kind: MarkKind;
  colour: Colour;
  /** From the legend or a label beside the marks. */
  name?: string;
  /** Set when the name was matched with the marks by elimination. */
  isNameGuessed?: boolean;
  /** Set when the reader knows which of two value axes applies. */
  side?: "left" | "right";
  marks: Mark[];
}

/** One way to understand the marks. Readers propose these; the one that explains the most ink is kept. */
export interface Reading {
  /** Where it does not follow from the marks. */
  kind?: ChartKind;
  horizontal: boolean;
  stacked: boolean;
  rows: "marks" | "steps" | "free";
  /** In the chart's order. Empty when x is free. */
  stations: { label: string; pixel: number }[];
  tracks: Track[];
  /** Set when the marks only resemble this reader's: the kind of chart, in the plural. */
  unsupported?: string;
  /** Along the value axis: where filled marks show 0 to be. The first axis is moved to agree. */
  zero?: number;
  /** Lines that point at marks from a name, each as its two ends. */
  pointers?: [Position, Position][];
  /** The reading drawn back: 1 for each pixel of the scene that its marks would ink. */
  drawn: Uint8Array;
}

/** Whether a series needs a name to be told from others. A fitted curve is no rival to its points, nor are nameless points to their bars. */
export function hasRivals({ tracks }: Pick<Reading, "tracks">, { kind }: Track): boolean {
  const isSample = (other: Track): boolean => kind === "bar" && other.kind === "point" && !other.name;
  return tracks.filter((other) => (other.kind === "fit") === (kind === "fit") && !isSample(other)).length > 1;
}

export type Reader = (scene: Scene) => Reading[];
