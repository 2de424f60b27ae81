import type { Box, PlotLook, Position, Role } from "@unchart/table";

/** A line of text, from its baseline up to the height of its capitals. */
export interface TrueText {
  text: string;
  role: Role;
  /** Clockwise from the top left corner, as the text reads. */
  quad: Position[];
  /** The lines of one wrapped label share a number. */
  block: number;
}

export interface TruePoint {
  /** A category, an ISO date or a number. */
  x: string | number;
  value: number;
  errorBar?: [number, number];
}

export interface TrueSeries {
  /** Absent where the chart does not name it. */
  name?: string;
  /** How far a reading may be from a value and still count. */
  within: number;
  points: TruePoint[];
}

export interface TruePanel {
  plot: Box;
  look: PlotLook;
  series: TrueSeries[];
}

/** Every element of a drawn page, and the data of its panels. */
export interface Truth {
  width: number;
  height: number;
  panels: TruePanel[];
  texts: TrueText[];
  swatches: Box[];
  bars: Box[];
  curves: Position[][];
  markers: Position[];
}

/** The truth of the same page drawn `zoom` times as large. */
export function zoomed(truth: Truth, zoom: number): Truth {
  const scale = (length: number): number => Math.round(100 * length * zoom) / 100;
  const point = ([x, y]: Position): Position => [scale(x), scale(y)];
  const box = ({ left, top, right, bottom }: Box): Box => ({
    left: scale(left),
    top: scale(top),
    right: scale(right),
    bottom: scale(bottom),
  });
  return {
    width: Math.round(truth.width * zoom),
    height: Math.round(truth.height * zoom),
    panels: truth.panels.map((panel) => ({ ...panel, plot: box(panel.plot) })),
    texts: truth.texts.map((text) => ({ ...text, quad: text.quad.map(point) })),
    swatches: truth.swatches.map(box),
    bars: truth.bars.map(box),
    curves: truth.curves.map((curve) => curve.map(point)),
    markers: truth.markers.map(point),
  };
}
