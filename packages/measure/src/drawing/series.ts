import type { Colour, MarkKind, Position } from "@unchart/table";
import type { Mark } from "../read/reading.ts";
import { SAME, type Shape } from "./shapes.ts";
import type { Style } from "./style.ts";

/** A series as a vector chart draws it, before it has a name or rows. */
export interface DrawnSeries {
  kind: MarkKind;
  style: Style;
  marks: Mark[];
  /** What it is drawn with. */
  shapes: Shape[];
  /** Of a line: points all along it. */
  path?: Position[];
  name?: string;
}

export function exactMark(at: Position): Mark {
  return { at, error: SAME / 2, exact: true };
}

export function colourOf({ fill, stroke, marker }: Style): Colour {
  return (fill ?? stroke ?? marker)!.colour;
}
