import type { Colour, MarkKind, Position } from "@unchart/table";

/** Points that were drawn alike. */
export interface Drawn {
  kind: MarkKind;
  colour: Colour;
  points: Position[];
  /** For a stacked area: the height at which each point's segment starts. */
  floors?: number[];
  pen?: string;
  /** The outline of its markers. */
  marker?: string;
}
