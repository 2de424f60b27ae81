import type { Box, Position } from "@unchart/table";
import type { Random } from "../../random.ts";
import type { Content } from "../chart/content.ts";
import { blockOf, type Placing, writeIfFree } from "../lettering.ts";
import type { Pen, Stroke } from "../pen.ts";
import type { Theme } from "../theme.ts";
import type { TruePoint } from "../truth.ts";

/** What marks are drawn on. */
export interface Stage {
  pen: Pen;
  random: Random;
  theme: Theme;
  content: Content;
  plot: Box;
  printsValues: boolean;
  /** From places on the two axes, each from 0 to 1, to the page. */
  at(row: number, value: number): Position;
}

/** One series as it was drawn. */
export interface Drawn {
  points: TruePoint[];
  /** Where a name could point at it, from left to right. */
  spots: Position[];
}

export function printValue(
  { pen, theme }: Pick<Stage, "pen" | "theme">,
  text: string,
  placing: Placing,
  colour = theme.face.colour,
): void {
  const backing = theme.valueBacking;
  const ink = backing ? (backing.fill!.includes("100%") ? "#000" : "#fff") : colour;
  writeIfFree(pen, blockOf(text, { ...theme.face, colour: ink }), "value", { ...placing, backing });
}

/** Draws an error bar from one place on the value axis to another. A cap is `cap` wide, as a place on the other axis. */
export function drawErrorBar(
  { pen, at }: Stage,
  row: number,
  ends: readonly number[],
  capped: readonly number[],
  cap: number,
  stroke: Stroke,
): void {
  pen.line(
    ends.map((end) => at(row, end)),
    stroke,
  );
  for (const end of cap > 0 ? capped : []) pen.line([at(row - cap / 2, end), at(row + cap / 2, end)], stroke);
}
