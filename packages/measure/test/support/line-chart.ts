import type { Colour, Position } from "@unchart/table";
import sharp from "sharp";
import type { Axis, LegendEntry } from "../../src/scene.ts";
import { describedScene, YEARS } from "./described-scene.ts";

export interface Sketch {
  name?: string;
  colour: string;
  /** Values from 0 to 100 on both axes. A null height leaves a gap. */
  points: [x: number, y: number | null][];
  /** 0 draws the markers alone. */
  width?: number;
  dash?: string;
  marker?: "circle" | "square" | "triangle" | "ring";
  errorBar?: number;
}

export interface Options {
  /** Labels with no scale, one for each point of the first series; else years from 1970, or plain numbers. */
  x?: "categories" | "years" | "numbers";
  background?: string;
  jpeg?: number;
  /** SVG drawn behind the series. */
  behind?: string;
}

const PLOT = { left: 60, top: 30, right: 660, bottom: 430 };
const MARGIN = 20;

export const pixelX = (x: number) => PLOT.left + MARGIN + (x * (PLOT.right - PLOT.left - 2 * MARGIN)) / 100;
export const pixelY = (y: number) => PLOT.bottom - y * 4;
export const placeOf = ([x, y]: Position): Position => [
  (x - pixelX(0)) / (pixelX(1) - pixelX(0)),
  (PLOT.bottom - y) / 4,
];

/** Heights spread evenly from one side of the plot to the other. */
export const spread = (heights: (number | null)[]): Sketch["points"] =>
  heights.map((y, index) => [(100 * index) / (heights.length - 1), y]);

const rgbOf = (hex: string) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)) as Colour;

function markerAt({ marker, colour }: Sketch, x: number, y: number) {
  if (marker === "circle") return `<circle cx="${x}" cy="${y}" r="4" fill="${colour}"/>`;
  if (marker === "ring") return `<circle cx="${x}" cy="${y}" r="4" fill="#fff" stroke="${colour}" stroke-width="1.4"/>`;
  if (marker === "square") return `<rect x="${x - 4}" y="${y - 4}" width="8" height="8" fill="${colour}"/>`;
  return marker ? `<path d="M${x} ${y - 5}l5 9h-10z" fill="${colour}"/>` : "";
}

function strokeOf({ colour, width = 2, dash = "none" }: Sketch, path: string) {
  return `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-dasharray="${dash}" stroke-linejoin="round"/>`;
}

function drawSeries(series: Sketch) {
  const { points, errorBar, colour } = series;
  const steps = points.map(([x, y], index) =>
    y === null ? "" : `${(points[index - 1]?.[1] ?? null) === null ? "M" : "L"}${pixelX(x)} ${pixelY(y)}`,
  );
  const marks = points.map(([x, y]) => {
    if (y === null) return "";
    const bar = errorBar ? `M${pixelX(x) - 4} ${pixelY(y + errorBar)}h8m-4 0V${pixelY(y - errorBar)}m-4 0h8` : "";
    return `<path d="${bar}" fill="none" stroke="${colour}"/>${markerAt(series, pixelX(x), pixelY(y))}`;
  });
  return strokeOf(series, steps.join("")) + marks.join("");
}

function axisOf(
  side: Axis["side"],
  places: number[],
  pixel: (place: number) => number,
  label: (place: number) => string,
): Axis {
  const ticks = places.map((place) => ({
    label: label(place),
    pixel: pixel(place),
    box: { left: 0, top: 0, right: 1, bottom: 1 },
  }));
  const slope = (Number(label(100)) - Number(label(0))) / (pixel(100) - pixel(0));
  const scale = Number.isNaN(slope) ? undefined : { log: false, slope, offset: Number(label(0)) - slope * pixel(0) };
  return { side, ticks, scale, error: 0.1, tickMarks: ticks.map((tick) => tick.pixel), colour: [0, 0, 0] };
}

/** Draws a chart with no text, and describes it as compose would. */
export async function sceneOf(
  all: Sketch[],
  { x = "categories", background = "#ffffff", jpeg, behind = "" }: Options = {},
) {
  const fifths = [0, 20, 40, 60, 80, 100];
  const named = all.filter(({ name }) => name);
  const legend = named.map((series, index): LegendEntry => {
    const [half, y] = [series.width === 0 ? 6 : 16, 50.5 + 22 * index];
    const swatch = { left: 700 - half, right: 700 + half, top: y - 6, bottom: y + 6 };
    const shape = series.width === 0 ? "marker" : "line";
    return { name: series.name!, swatch, box: swatch, shape, colour: rgbOf(series.colour), shapes: [] };
  });
  const swatches = named.map(
    (series, index) => strokeOf(series, `M684 ${50.5 + 22 * index}h32`) + markerAt(series, 700, 50.5 + 22 * index),
  );
  const grid = fifths.map((y) => `M${PLOT.left} ${pixelY(y)}H${PLOT.right}`).join("");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="760" height="480"><rect width="760" height="480" fill="${background}"/>
    <path d="${grid}" stroke="#888" stroke-opacity="0.35"/>${behind}
    <path d="M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}" fill="none" stroke="#444"/>
    ${all.map(drawSeries).join("")}${swatches.join("")}</svg>`;
  const drawn = sharp(Buffer.from(svg));
  const picture = jpeg ? sharp(await drawn.jpeg({ quality: jpeg }).toBuffer()) : drawn;
  const rgb = await picture.removeAlpha().raw().toBuffer();
  const categories = all[0]?.points.map(([place]) => place) ?? fifths;
  const bottom = {
    categories: axisOf("bottom", categories, pixelX, (place) => `c${categories.indexOf(place)}`),
    years: { ...axisOf("bottom", fifths, pixelX, (place) => String(1970 + place / 2)), calendar: YEARS },
    numbers: axisOf("bottom", fifths, pixelX, String),
  }[x];
  return describedScene({
    raster: { width: 760, height: 480, rgb },
    background: rgbOf(background),
    look: all.length > 0 && all.every(({ width }) => width === 0) ? "scatter" : "lines",
    plot: PLOT,
    axes: { left: axisOf("left", fifths.toReversed(), pixelY, String), bottom },
    legend,
  });
}

/** Repeatable numbers from 0 to 1. */
export function randomFrom(seed: number) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
