import { type Colour, type DoubtCode, median } from "@unchart/table";
import type { Seam } from "../../pixels/profile.ts";
import type { Bar } from "./bar.ts";

/** The part of a bar that shows one value, between two heights. */
export interface Segment {
  bar: Bar;
  from: number;
  to: number;
  /** The x of the station that it belongs to. */
  station: number;
  /** True when an outline was seen at `to`, which is then its middle. */
  isOutlined?: boolean;
  doubt?: DoubtCode;
}

export interface BarSeries {
  name?: string;
  colour: Colour;
  segments: Segment[];
}

/** The width of the outline that most seams have; a shape's true edge runs along its middle. */
export function usualStroke(seams: readonly Pick<Seam, "stroke">[]): number {
  return seams.length > 0 ? median(seams.map(({ stroke }) => stroke)) : 0;
}
