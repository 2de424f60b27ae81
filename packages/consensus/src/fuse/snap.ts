import { applyTransform, type Frame, type Position, pixelOf, type Scale, valueAt } from "@unchart/table";
import { matchLabels } from "../align/labels.ts";
import { type Grid, labelOf } from "../grid.ts";
import { stack } from "./stacks.ts";

// A share of the value axis: how far from its mark a model's estimate usually lands.
const REACH = 0.025;
// Nearer than this many pixels, the model may have read a printed value, which the ink cannot better.
const ON_THE_MARK = 1.5;

export interface Snap {
  value: number;
  /** Half the width of the 90% interval. */
  error: number;
  at: Position;
  moved: boolean;
}

export interface Snapping {
  /** By column, then row. */
  snaps: (Snap | undefined)[][];
  /** Of the grid's values, the share that lie on ink. */
  onInk: number;
  /** The share that do so without being moved. */
  onTheMark: number;
}

const NO_SNAPS: Snapping = { snaps: [], onInk: 0, onTheMark: 0 };

function nearest(candidates: readonly number[], pixel: number, reach: number): number | undefined {
  const [first, second] = candidates.toSorted((a, b) => Math.abs(a - pixel) - Math.abs(b - pixel));
  if (first === undefined || !(Math.abs(first - pixel) <= reach)) return undefined;
  const isAmbiguous =
    second !== undefined &&
    Math.abs(second - first) > ON_THE_MARK &&
    Math.abs(second - pixel) < 2 * Math.abs(first - pixel);
  return isAmbiguous ? undefined : first;
}

/** `ends` holds where each of the grid's values ends on the axis, which in a stack is its running total. */
function snapEnds(frame: Frame, scale: Scale, grid: Grid, ends: Grid, stationOf: readonly number[]): Snapping {
  const { plot, horizontal, stations, toFigure } = frame;
  const reach = REACH * (horizontal ? plot.right - plot.left : plot.bottom - plot.top);
  const snaps = grid.values.map((values, column) =>
    values.map((value, row): Snap | undefined => {
      const [station, end] = [stations[stationOf[row]!], ends.values[column]![row]!];
      const start = end - value;
      const found = station && nearest(station.candidates, pixelOf(scale, end), reach);
      const base = station && start !== 0 ? nearest(station.candidates, pixelOf(scale, start), reach) : undefined;
      if (!station || found === undefined || (start !== 0 && base === undefined)) return undefined;
      const error = Math.abs(valueAt(scale, found + ON_THE_MARK) - valueAt(scale, found));
      const inked = valueAt(scale, found) - (base === undefined ? 0 : valueAt(scale, base));
      const moved = Math.abs(inked - value) > error;
      const at = applyTransform(toFigure, horizontal ? [found, station.pixel] : [station.pixel, found]);
      return { value: moved ? Number(inked.toPrecision(4)) : value, error, at, moved };
    }),
  );
  const count = grid.values.flat().filter((value) => !Number.isNaN(value)).length;
  const found = snaps.flat().filter((snap) => snap !== undefined);
  const share = ({ length }: readonly Snap[]): number => length / (count || 1);
  return { snaps, onInk: share(found), onTheMark: share(found.filter(({ moved }) => !moved)) };
}

/** Lets the samples say where to look, and finds the mark there. They are tried as they are, and as a stack. */
export function snapToInk(frame: Frame | undefined, grid: Grid): Snapping {
  if (!frame) return NO_SNAPS;
  const stationOf = matchLabels(
    frame.stations.map(({ x }) => labelOf(x)),
    grid.rows,
  );
  const layouts = grid.columns.length > 1 ? [grid, stack(grid, false), stack(grid, true)] : [grid];
  const tries = frame.valueScales.flatMap((scale) =>
    layouts.map((ends) => snapEnds(frame, scale, grid, ends, stationOf)),
  );
  return tries.sort((a, b) => b.onInk - a.onInk)[0] ?? NO_SNAPS;
}
