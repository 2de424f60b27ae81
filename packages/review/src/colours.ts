import { applyTransform, type Cell, type Colour, type Position, pixelOf, type Result } from "@unchart/table";
import { alongAxes, inFigure } from "./marks.ts";

const SPARE = ["#ff3dcb", "#00d26a", "#19b9ff", "#ffc400", "#9a6bff", "#ff7a45", "#00e5d0", "#c3f000"];
const MOST_MARKS = 40;
/** Pixels from a mark towards its foot, and their weights. A line's ink is on the mark, and a bar's just inside it. */
const PROBES = [
  [0, 2],
  [1, 1],
  [2, 1],
  [3, 1],
] as const;
const LEAST_DISTANCE = 45;
const GROUND_STEPS = 12;

/** The figure's pixels, row by row, with three or more bytes to each. */
export interface Pixels {
  width: number;
  height: number;
  data: ArrayLike<number>;
}

function colourAt({ width, height, data }: Pixels, [x, y]: Position): Colour {
  const within = (at: number, limit: number): number => Math.max(0, Math.min(limit - 1, Math.floor(at)));
  const start = ((within(y, height) * width + within(x, width)) * data.length) / (width * height);
  return [data[start]!, data[start + 1]!, data[start + 2]!];
}

function isAlike(a: Colour, b: Colour): boolean {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < LEAST_DISTANCE;
}

function commonest(colours: readonly Colour[]): Colour | undefined {
  const counts = colours.map((colour) => colours.filter((other) => isAlike(colour, other)).length);
  return colours[counts.indexOf(Math.max(...counts))];
}

function inkAround({ axes }: Result, { at, value }: Cell, pixels: Pixels): Colour[] {
  const [x, pixel] = alongAxes(axes!, at!);
  const scale = axes!.valueScales[0]!;
  const toFoot = Math.sign(pixelOf(scale, Math.abs(value) || 1) - pixelOf(scale, 2 * (Math.abs(value) || 1)));
  const way = value < 0 ? -toFoot : toFoot;
  return PROBES.flatMap(([step, weight]) =>
    Array(weight).fill(colourAt(pixels, inFigure(axes!, [x, pixel + way * step]))),
  );
}

function inksOf(result: Result, pixels: Pixels): (Colour | undefined)[] {
  const { plot, toFigure } = result.axes!;
  const alongTop = Array.from({ length: GROUND_STEPS }, (_, step): Position => {
    const x = plot.left + ((step + 0.5) * (plot.right - plot.left)) / GROUND_STEPS;
    return applyTransform(toFigure, [x, plot.top + 4]);
  });
  const ground = commonest(alongTop.map((at) => colourAt(pixels, at)))!;
  return result.columns.map((_, column) => {
    const marks = result.cells.filter(({ columnIndex, at }) => columnIndex === column && at);
    const some = marks.filter((_, index) => index % Math.ceil(marks.length / MOST_MARKS) === 0);
    return commonest(some.flatMap((cell) => inkAround(result, cell, pixels)).filter((ink) => !isAlike(ink, ground)));
  });
}

/**
 * Each series in the colour of the ink under its marks, so that its name can be held against the legend. One that its
 * ink does not tell from another gets a bright colour that charts seldom have.
 */
export function seriesColours(result: Result, pixels?: Pixels): string[] {
  const inks = pixels && result.axes ? inksOf(result, pixels) : [];
  return result.columns.map((_, index) => {
    const ink = inks[index];
    const isOwn = ink && inks.every((other, at) => at === index || !other || !isAlike(ink, other));
    return isOwn ? `rgb(${ink})` : SPARE[index % SPARE.length]!;
  });
}
