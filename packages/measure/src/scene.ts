import type { Box, Colour, PlotLook, Raster, Role, Scale, Transform, Word } from "@unchart/table";
import type { Shape } from "./drawing/shapes.ts";
import type { Text } from "./perceive/elements.ts";
import type { Planes } from "./perceive/network.ts";
import type { Side, Span } from "./spans.ts";
import type { Calendar } from "./time/calendar.ts";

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
  /** With no `scale`: what numbers that only name their places suggest for a mark between them. */
  between?: Scale;
  /** Half the width, in pixels, of the 90% interval of the scale's fit. */
  error: number;
  /** Where the scale leaves values out: between which two ticks. */
  breaks?: Span[];
  /** What the labels are multiplied by, where the axis says so once. */
  factor?: number;
  /** Present on a time axis, whose scale gives years with a fraction. */
  calendar?: Calendar;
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
  /** Round the swatch and the name. */
  box: Box;
  /** What the swatch is drawn with, in a vector chart. */
  shapes: Shape[];
}

/** Text in or beside the plot, wrapped lines joined. */
export interface Remark extends Word {
  role: Role;
  roles: Record<Role, number>;
  colour: Colour;
  /** Of its capitals. */
  height: number;
  isUnsure?: boolean;
}

/** One panel with its axes calibrated and its legend read: all that it shows besides its marks. */
export interface Scene {
  /** Straightened and of a workable size. Positions are in its pixels. */
  raster: Raster;
  toFigure: Transform;
  /** The colour behind the marks. */
  background: Colour;
  /** The height of a digit, from which other thresholds derive. */
  textHeight: number;
  /** Where marks may lie. */
  plot: Box;
  look: PlotLook;
  axes: Partial<Record<Side, Axis>>;
  legend: LegendEntry[];
  /** True when the legend is that of a whole figure, so that this panel may lack some of its series. */
  isLegendShared: boolean;
  /** Printed values, names at marks and notes. */
  words: Remark[];
  /** Text, legends and insets, whose ink is no mark. */
  covered: Box[];
  /** What a vector chart draws in its plot, less text and swatches. */
  shapes: Shape[];
  /** The text in the rows of a forest plot. */
  table: Text[];
  /** Where the layout network sees curves, markers and bars. */
  masks: Planes;
  title?: string;
  /** A line of the title that gives the unit, such as "(Percent of GDP)". */
  subtitle?: string;
  /** Where a translucent legend was lifted off the marks, which leaves them less sure. */
  unveiled?: Box;
}
