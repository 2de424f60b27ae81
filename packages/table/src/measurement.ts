import type { DoubtCode } from "./doubts.ts";
import type { ChartKind, MarkKind } from "./kinds.ts";
import type { Box, Position, Transform } from "./picture.ts";
import type { Scale } from "./scale.ts";
import type { Point, Series, Table } from "./table.ts";

export interface MeasuredPoint extends Point {
  source: "printed" | "vector" | "measured";
  /** Where the mark is in the figure as it was given. */
  at: Position;
  /** Half the width of the value's 90% interval. */
  error: number;
  /** Every reason why the measurement cannot vouch for this point or its labels. */
  doubts?: DoubtCode[];
  /** What the pixels say, where they disagree with the printed value. */
  measured?: number;
}

export interface MeasuredSeries extends Series<MeasuredPoint> {
  mark: MarkKind;
  /** False when the chart prints no name for the series, and `name` stands in for one. */
  named: boolean;
  /** Which of the frame's value scales the series is read against. */
  axis: number;
  /** Where absent, a series on the first value axis has the measurement's `unit`. */
  unit?: string;
}

/** A place on the x axis that has a row, or could have one. */
export interface Station {
  x: string;
  /** The slot of the points that stand here. */
  slot: number;
  /** Along the x axis. */
  pixel: number;
  /** Along the value axis: every bar end, marker, line crossing and area edge found here, read or not. */
  candidates: number[];
}

/** The calibrated axes, in the pixels of the straightened picture. Fusing needs these instead of the image. */
export interface Frame {
  plot: Box;
  /** True when values run from left to right and the x labels down the side. */
  horizontal: boolean;
  /** Present when x is a number or a date; a date's value is its year with a fraction. */
  xScale?: Scale;
  valueScales: Scale[];
  stations: Station[];
  /** From the straightened picture to the figure as it was given. */
  toFigure: Transform;
}

/** What the pixels of one figure say, with no model. */
export interface Measurement {
  /** Has no series when the chart went unread. */
  table: Table<MeasuredSeries>;
  /** Where absent, it follows from the series' marks: see `kindOfMarks`. */
  kind?: ChartKind;
  /** Why there is no table. */
  unread?: string;
  /** Kept even when the marks could not be read. */
  frame?: Frame;
  /**
   * How rows were chosen: at categories, markers or vertices; at every step of the axis's unit, because a
   * line's points could not be told apart; or at free x values, as in scatter and curves.
   */
  rows: "marks" | "steps" | "free";
  /** True when series are piled on each other. Values are always each segment's own size. */
  stacked: boolean;
  title?: string;
  /** That of the first value axis. */
  unit?: string;
  /** All the text that the chart prints, to which a model's labels can be held. */
  wording?: string[];
  /** The numbers that it prints away from its axes, whether or not they were matched with a mark. */
  numerals?: number[];
}
