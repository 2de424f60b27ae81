import { type Box, type Colour, listOf, mean, type Raster } from "@unchart/table";
import { distance } from "../pixels/colour.ts";
import { coloursAlong, outwards, SIDES } from "../pixels/sides.ts";
import type { Side } from "../spans.ts";
import { isUpright } from "../spans.ts";

/** A stronger step makes an edge no likelier, or one dark bar would outweigh a faint frame. */
const FULL_STEP = 30;
const LEAST_EDGE = 2;

/** How strong an edge runs along one side of a box, at each depth outside it. */
function edgesBeside(raster: Raster, box: Box, side: Side, reach: number): number[] {
  const lines = listOf(reach + 1, (depth) => coloursAlong(raster, box, side, depth));
  return lines
    .slice(1)
    .map((line, depth) => mean(line.map((colour, n) => Math.min(FULL_STEP, distance(colour, lines[depth]![n]!)))));
}

/** The panel behind a legend's text: on each side, the nearest clear edge within reach. Nothing if it has none. */
export function panelAround(raster: Raster, text: Box, reach: number): Box | undefined {
  const panel = { ...text };
  let found = 0;
  for (const side of SIDES) {
    // The side of a bar and a grid line run on past the panel's corners.
    const [start, end] = isUpright(side) ? (["top", "bottom"] as const) : (["left", "right"] as const);
    const onward = [text[start] - reach - 3, text[end] + reach].map((from) =>
      edgesBeside(raster, { ...text, [start]: from, [end]: from + 3 }, side, reach),
    );
    const edges = edgesBeside(raster, text, side, reach).map(
      (edge, depth) => edge - 0.7 * Math.min(edge, Math.max(...onward.map((each) => each[depth]!))),
    );
    const strongest = Math.max(...edges);
    const depth = strongest < LEAST_EDGE ? reach / 4 : edges.findIndex((edge) => edge > 0.6 * strongest) + 1;
    panel[side] += outwards(side) * Math.round(depth);
    found += Number(strongest >= LEAST_EDGE);
  }
  return found > 0 ? panel : undefined;
}

export interface Pair {
  outside: Colour;
  inside: Colour;
}

/** The colours just outside a panel's border, each with the one `inset` inside. */
export function pairsAcross(raster: Raster, panel: Box, border: number, inset: number): Pair[] {
  return SIDES.flatMap((side) => {
    const inner = coloursAlong(raster, panel, side, -inset - 1);
    return coloursAlong(raster, panel, side, border + 1).map((outside, n) => ({ outside, inside: inner[n]! }));
  });
}
