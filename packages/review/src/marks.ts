// A value and its mark's place each follow from the other, through the chart's axes.
import {
  applyTransform,
  type Cell,
  type DateUnit,
  invert,
  labelValue,
  median,
  type Position,
  periodOf,
  pixelOf,
  type Result,
  type Scale,
  seriesAt,
  valueAt,
  xDateOf,
} from "@unchart/table";

/** In pixels. */
const ON_MARK = 2;
const HAND_ERROR = 0.7;
const DAY_MS = 86_400_000;
const DAYS_IN: Record<DateUnit, number> = { year: 365, quarter: 91, month: 30, day: 1, time: 1 / 1440 };

type Axes = NonNullable<Result["axes"]>;
export type Spot = Pick<Cell, "rowIndex" | "columnIndex">;

/** A value with the place of its mark, and for one that follows from that place, half its interval. */
export interface Placed extends Spot {
  value: number;
  at: Position;
  error: number;
}

/** A place as its pixel along the x axis and its pixel along the value axis. */
export function alongAxes({ toFigure, horizontal }: Axes, at: Position): [x: number, value: number] {
  const [across, down] = applyTransform(invert(toFigure), at);
  return horizontal ? [down, across] : [across, down];
}

export function inFigure({ toFigure, horizontal }: Axes, [x, value]: [x: number, value: number]): Position {
  return applyTransform(toFigure, horizontal ? [value, x] : [x, value]);
}

function marksIn({ cells }: Result, rowIndex: number): Cell[] {
  return cells.filter((cell) => cell.rowIndex === rowIndex && cell.at);
}

/** A result does not say whether a series is stacked, nor always which axis it has, but its marks show both. */
function rulerOf(result: Result, columnIndex: number): { scale: Scale; isStacked: boolean } {
  const axes = result.axes!;
  const own = result.cells.filter((cell) => cell.columnIndex === columnIndex && cell.at).slice(0, 25);
  const pixel = ({ at }: Cell): number => alongAxes(axes, at!)[1];
  const miss = (scale: Scale, cell: Cell, start: number): number =>
    Math.abs(pixelOf(scale, start + cell.value) - pixel(cell)) || 0;
  const startsOf = (scale: Scale, { rowIndex }: Cell): number[] =>
    marksIn(result, rowIndex).flatMap((other) =>
      other.columnIndex === columnIndex ? [] : valueAt(scale, pixel(other)),
    );
  const known = axes.valueScales[seriesAt(result, columnIndex)?.axis ?? -1];
  const rulers = [false, true].flatMap((isStacked) =>
    (known ? [known] : axes.valueScales).map((scale) => {
      const misses = own.map((cell) =>
        Math.min(...[0, ...(isStacked ? startsOf(scale, cell) : [])].map((start) => miss(scale, cell, start))),
      );
      return { scale, isStacked, miss: median(misses) };
    }),
  );
  return rulers.find((ruler) => ruler.miss <= ON_MARK) ?? rulers[0]!;
}

/** The scale of a cell's series, and the value at which its mark starts. */
function footOf(result: Result, { rowIndex, columnIndex }: Spot): { scale: Scale; start: number } {
  const { scale, isStacked } = rulerOf(result, columnIndex);
  const marks = isStacked ? marksIn(result, rowIndex) : [];
  const [own, below] = [
    marks.find((cell) => cell.columnIndex === columnIndex),
    marks.findLast((cell) => cell.columnIndex < columnIndex),
  ];
  const end = own ?? below;
  return { scale, start: end ? valueAt(scale, alongAxes(result.axes!, end.at!)[1]) - (own?.value ?? 0) : 0 };
}

/** Keeps the digits that a place on the scale can tell. */
function readOff(scale: Scale, pixel: number, start = 0): { value: number; error: number } {
  const error = Math.abs(valueAt(scale, pixel + HAND_ERROR) - valueAt(scale, pixel));
  const step = 10 ** Math.floor(Math.log10(error / 2));
  const value = Number((Math.round((valueAt(scale, pixel) - start) / step) * step).toPrecision(12));
  return { value, error: Number(error.toPrecision(2)) };
}

/** Where the cell's row lies along the x axis, if that is known. */
export function rowPixelOf(result: Result, { rowIndex, columnIndex }: Spot): number | undefined {
  const { axes, rows } = result;
  if (!axes) return undefined;
  const marks = marksIn(result, rowIndex);
  const mark = marks.find((cell) => cell.columnIndex === columnIndex) ?? marks[0];
  if (mark) return alongAxes(axes, mark.at!)[0];
  const x = labelValue(rows[rowIndex] ?? "");
  const pixel = axes.xScale && x !== undefined ? pixelOf(axes.xScale, x) : Number.NaN;
  return Number.isFinite(pixel) ? pixel : undefined;
}

/** Where the cell's mark would be if it had this value. */
export function markFor(result: Result, spot: Spot, value: number): Position | undefined {
  const x = rowPixelOf(result, spot);
  if (x === undefined) return undefined;
  const { scale, start } = footOf(result, spot);
  const pixel = pixelOf(scale, start + value);
  return Number.isFinite(pixel) ? inFigure(result.axes!, [x, pixel]) : undefined;
}

/** The values that change when a cell's mark is put here: its own, and that of a segment which starts on it. */
export function placeMark(result: Result, spot: Spot, at: Position): Placed[] {
  const { axes } = result;
  if (!axes) return [];
  const pixel = alongAxes(axes, at)[1];
  const { scale, start } = footOf(result, spot);
  const marks = marksIn(result, spot.rowIndex);
  const was = marks.find(({ columnIndex }) => columnIndex === spot.columnIndex);
  const resting = marks.filter((other) => {
    if (!was || other === was) return false;
    const foot = footOf(result, other);
    return foot.start !== 0 && Math.abs(pixelOf(foot.scale, foot.start) - alongAxes(axes, was.at!)[1]) <= ON_MARK;
  });
  const moved = resting.slice(0, 1).map(({ rowIndex, columnIndex, at: end }) => ({
    rowIndex,
    columnIndex,
    at: end!,
    ...readOff(scale, alongAxes(axes, end!)[1], valueAt(scale, pixel)),
  }));
  return [{ rowIndex: spot.rowIndex, columnIndex: spot.columnIndex, at, ...readOff(scale, pixel, start) }, ...moved];
}

/** The date at a pixel of the x axis, in the unit of the marks' own dates, between which it is interpolated. */
function dateAt({ axes, cells }: Result, pixel: number): string | undefined {
  const dated = cells.flatMap(({ at, xDate }) => {
    const period = at && xDate ? periodOf(xDate) : undefined;
    return period ? [{ ...period, pixel: alongAxes(axes!, at!)[0] }] : [];
  });
  const [first, last] = [dated[0], dated.at(-1)];
  if (!first || !last || first.pixel === last.pixel) return undefined;
  const [from, to] = [first.start.getTime(), last.start.getTime()];
  const time = from + ((to - from) * (pixel - first.pixel)) / (last.pixel - first.pixel);
  // A mark stands for the start of its period, so the nearest start is meant.
  const start = new Date(time + (DAYS_IN[last.unit] * DAY_MS) / 2);
  if (!(start.getUTCFullYear() >= 0 && start.getUTCFullYear() <= 9999)) return undefined;
  start.setUTCSeconds(0);
  return xDateOf({ unit: last.unit, start });
}

/** The x label of a place, where x is a number or a date. */
export function labelAt(result: Result, at: Position): string | undefined {
  const { axes, cells } = result;
  if (!axes?.xScale) return undefined;
  const pixel = alongAxes(axes, at)[0];
  return cells.some(({ xDate }) => xDate) ? dateAt(result, pixel) : String(readOff(axes.xScale, pixel).value);
}
