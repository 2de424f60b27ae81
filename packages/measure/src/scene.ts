import type { Box, Colour, Raster, Scale, Transform, Word } from "@unchart/table";

export type Side = "left" | "right" | "top" | "bottom";

export interface Tick {
  /** As printed, wrapped lines joined by a space. */
  label: string;
  /** Along the axis: the tick mark or grid line if there is one, else the label's anchor. */
  pixel: number;
  box: Box;
  /** True when the label may well be misspelt. A scale vouches for the labels that it was fitted to. */
  isUnsure?: boolean;
}

export interface Axis {
  side: Side;
  /** From left to right, or top to bottom. */
  ticks: Tick[];
  /** The labels as printed, where some plainly miss the scale. They name the rows if there is one for each. */
  names?: Tick[];
  /** Present when the labels are numbers or dates that fit one scale, with any multiplier applied. */
  scale?: Scale;
  /** Half the width, in pixels, of the 90% interval of the scale's fit. */
  error: number;
  /** Set when the scale's values are years with a fraction: the finest unit that the labels name. */
  dateUnit?: "year" | "quarter" | "month" | "day";
  /** Every tick mark on the axis, labelled or not. */
  tickMarks: number[];
  title?: string;
  /** Such as "%" or "$", where the tick labels carry one. */
  unit?: string;
  /** The colour of the labels, which often ties a second value axis to its series. */
  colour: Colour;
  /** True when the scale cannot be vouched for. */
  isDoubtful?: boolean;
  /** True when the renderer nudged the tick marks off their values. The scale allows for it. */
  isNudged?: boolean;
  /** True when the labels count up both ways from 0, as a population pyramid's do. The scale is that of one half. */
  isMirrored?: boolean;
  /** True when the caller set the scale, so that nothing in the picture may move it. */
  isGiven?: boolean;
}

export interface LegendEntry {
  name: string;
  /** True when the name may well be misspelt. */
  isUnsure?: boolean;
  /** The sample of ink beside the name. Mark readers take patterns, dashes and marker shapes from it. */
  swatch: Box;
  shape: "patch" | "line" | "marker";
  colour: Colour;
}

/** All that a chart shows besides its marks. Positions are in the pixels of `raster`. */
export interface Scene {
  /** Straightened and of a workable size. */
  raster: Raster;
  toFigure: Transform;
  /** The colour behind the marks. */
  background: Colour;
  /** The height of a digit, from which other thresholds derive. */
  textHeight: number;
  /** Where marks may lie. The whole picture when there are no axes. */
  plot: Box;
  axes: Partial<Record<Side, Axis>>;
  legend: LegendEntry[];
  /** Text with no role yet: printed values, names beside lines and slices, notes. */
  words: Word[];
  /** Text and legends, whose ink is no mark. */
  covered: Box[];
  title?: string;
  /** Where a translucent legend was lifted off the marks, which leaves them less sure. */
  unveiled?: Box;
}
