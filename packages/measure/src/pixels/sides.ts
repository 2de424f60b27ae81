import { type Box, type Colour, listOf, type Raster } from "@unchart/table";
import { isUpright, type Side } from "../spans.ts";
import { colourAt } from "./colour.ts";

export const SIDES: readonly Side[] = ["left", "right", "top", "bottom"];

export const outwards = (side: Side): number => (side === "left" || side === "top" ? -1 : 1);

/** The colours along one side of a box, `depth` pixels outside it. The first pixel inside has depth -1. */
export function coloursAlong(raster: Raster, box: Box, side: Side, depth: number): Colour[] {
  const [from, to] = isUpright(side) ? [box.top, box.bottom] : [box.left, box.right];
  const across = box[side] + outwards(side) * (depth + 0.5);
  return listOf(to - from, (along) =>
    isUpright(side) ? colourAt(raster, across, from + along) : colourAt(raster, from + along, across),
  );
}
