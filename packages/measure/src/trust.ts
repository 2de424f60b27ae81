import { grow, holds } from "@unchart/table";
import { xAxisOf } from "./axes.ts";
import type { Cell } from "./cells.ts";
import type { Choice } from "./judge.ts";
import type { Scene } from "./scene.ts";

const SURE_FIT = 0.9;

/** Why no cell of the chart can be vouched for, if there is a reason. */
function chartDoubt(scene: Scene, { reading, fit }: Choice): string | undefined {
  if (fit < SURE_FIT) return "much of the ink is not explained by any cell";
  if (reading.rows !== "marks") return xAxisOf(scene, reading.horizontal)?.doubt;
  return undefined;
}

function cellDoubt(scene: Scene, { reading }: Choice, { mark, track, isPrinted }: Cell): string | undefined {
  if (mark.station !== undefined && !reading.stations[mark.station]!.label) return "the row has no label";
  if (!track.name && reading.tracks.length > 1) return "the series has no name";
  if (!isPrinted && scene.covered.some((box) => holds(grow(box, 0), mark.at))) return "the mark is covered";
  return undefined;
}

export function withDoubts(scene: Scene, choice: Choice, cells: readonly Cell[]): Cell[] {
  const general = chartDoubt(scene, choice);
  return cells.map((cell) => ({ ...cell, doubt: cell.doubt ?? cellDoubt(scene, choice, cell) ?? general }));
}
