import { type Box, type Colour, type Measurement, type PlotLook, type Role, rowsOf } from "@unchart/table";
import sharp from "sharp";
import type { Axis, LegendEntry, Remark, Scene } from "../../src/scene.ts";
import { describedScene, remarkIn, YEARS } from "./described-scene.ts";

export type Values = Record<string, (number | null)[]>;

export interface Style {
  horizontal?: boolean;
  stacked?: boolean;
  /** The value axis, 0 to 100 unless given. */
  range?: [number, number];
  /** One for each series: a colour, or "hatch", "stripes", "dots", "shaded" or "halved". */
  fills?: string[];
  /** Gives each row its own fill instead. */
  fillByRow?: boolean;
  outline?: string;
  outlineWidth?: number;
  /** The share of a row that its bars take. */
  share?: number;
  background?: string;
  grid?: string;
  errorBar?: number;
  jpeg?: number;
  /** Rows are years from 1990, of which every fifth is labelled. */
  years?: boolean;
  legend?: false | "over the marks" | "opaque";
  /** What is printed at each bar's end. */
  print?: (value: number, row: number) => string;
  noValueAxis?: boolean;
  opacity?: number;
  /** SVG drawn over the marks. */
  over?: string;
  /** Bars unless given. */
  look?: PlotLook;
}

export const PLOT = { left: 80, top: 40, right: 640, bottom: 440 };
export const FILLS = ["#2b6ca3", "#e8862e", "#4d9f52", "#b0413e", "#7d62a8"];
const PATTERNS = `<pattern id="hatch" width="7" height="7" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
  <rect width="7" height="7" fill="#fff"/><rect width="1.8" height="7"/></pattern>
  <pattern id="dots" width="5" height="5" patternUnits="userSpaceOnUse"><rect width="5" height="5" fill="#fff"/>
  <circle cx="2.5" cy="2.5" r="1"/></pattern>
  <pattern id="stripes" width="5" height="5" patternUnits="userSpaceOnUse"><rect width="5" height="5" fill="#fff"/>
  <rect width="1.3" height="5"/></pattern>
  <linearGradient id="halved"><stop offset="0.5" stop-color="#111"/><stop offset="0.5" stop-color="#999"/></linearGradient>
  <linearGradient id="shaded"><stop stop-color="#1d4f80"/><stop offset="0.5" stop-color="#8fb8de"/>
  <stop offset="1" stop-color="#1d4f80"/></linearGradient>`;

const rgbOf = (hex: string) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16) || 0) as Colour;
const rowCount = (values: Values) => Object.values(values)[0]!.length;

function paintOf({ fills = FILLS, outline = "none", outlineWidth = 1, opacity = 1 }: Style, index: number) {
  const fill = fills[index % fills.length]!;
  const stroke = outline === "own" ? fill : outline;
  return `fill="${fill.startsWith("#") ? fill : `url(#${fill})`}" fill-opacity="${opacity}" stroke="${stroke}" stroke-width="${outlineWidth}"`;
}

const rect = ({ left, top, right, bottom }: Box, paint: string) =>
  `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" ${paint}/>`;

export function geometryOf(rows: number, { horizontal, range: [low, high] = [0, 100] }: Style = {}) {
  const [start, end] = horizontal ? [PLOT.top, PLOT.bottom] : [PLOT.left, PLOT.right];
  const [near, far] = horizontal ? [PLOT.left, PLOT.right] : [PLOT.bottom, PLOT.top];
  const pitch = (end - start) / (rows + 0.4);
  return {
    pitch,
    rowAt: (row: number) => start + pitch * (row + 0.7),
    pixelOf: (value: number) => near + ((far - near) * (Math.max(low, value) - low)) / (high - low),
    point: (across: number, along: number) => (horizontal ? [along, across] : [across, along]) as [number, number],
  };
}

export async function rasterOf(svg: string, background = "#ffffff", jpeg?: number) {
  const whole = `<svg xmlns="http://www.w3.org/2000/svg" width="780" height="480" font-family="DejaVu Sans, sans-serif">
    ${PATTERNS}<rect width="780" height="480" fill="${background}"/>${svg}</svg>`;
  const drawn = sharp(Buffer.from(whole));
  const picture = jpeg ? sharp(await drawn.jpeg({ quality: jpeg }).toBuffer()) : drawn;
  return { width: 780, height: 480, rgb: await picture.removeAlpha().raw().toBuffer() };
}

export function wordAt(text: string, x: number, y: number, role: Role = "value"): Remark {
  const half = 3.6 * text.length;
  return remarkIn({ left: x - half, right: x + half, top: y - 5, bottom: y + 5 }, text, role);
}

export const drawWord = ({ text, box }: Remark) =>
  `<text x="${box.left}" y="${box.bottom - 1}" font-size="11">${text}</text>`;

export function axisOf(side: Axis["side"], ticks: [label: string, pixel: number][]): Axis {
  const [[first, from], [last, to]] = [ticks[0]!, ticks.at(-1)!];
  const slope = (Number(last) - Number(first)) / (to - from);
  return {
    side,
    ticks: ticks.map(([label, pixel]) => ({ label, pixel, box: PLOT })).sort((a, b) => a.pixel - b.pixel),
    scale: Number.isNaN(slope) ? undefined : { log: false, slope, offset: Number(first) - slope * from },
    error: 0.1,
    tickMarks: ticks.map(([, pixel]) => pixel),
    colour: [0, 0, 0],
  };
}

/** Draws axes and a legend round the marks, and describes them as compose would. */
export async function sceneAround(marks: string, values: Values, style: Style, words: Remark[] = []): Promise<Scene> {
  const { horizontal, range: [low, high] = [0, 100], background = "#ffffff", grid = "#dddddd", years } = style;
  const { rowAt, pixelOf, point } = geometryOf(rowCount(values), style);
  const levels = [0, 1, 2, 3, 4, 5].map((step) => low + (step * (high - low)) / 5);
  const [start, end] = horizontal ? [PLOT.top, PLOT.bottom] : [PLOT.left, PLOT.right];
  const across = (value: number) => `M${point(start, pixelOf(value))}L${point(end, pixelOf(value))}`;
  const names = style.legend === false || Object.keys(values).length < 2 ? [] : Object.keys(values);
  const left = style.legend ? 470 : 660;
  const legend = names.map((name, index): LegendEntry => {
    const swatch = { left, right: left + 24, top: 100 + 24 * index, bottom: 114 + 24 * index };
    const box = { ...swatch, right: left + 32 + 7.2 * name.length };
    return { name, swatch, box, shape: "patch", colour: rgbOf((style.fills ?? FILLS)[index]!), shapes: [] };
  });
  const captions = legend.map(({ name, swatch }) => wordAt(name, left + 32 + 3.6 * name.length, swatch.top + 7));
  const panel = { left: left - 8, right: left + 110, top: 92, bottom: 98 + 24 * names.length };
  const svg = `<path d="${levels.map(across).join("")}" stroke="${grid}"/>${marks}${style.over ?? ""}
    <path d="${across(Math.max(0, low))}M${point(start, pixelOf(low))}L${point(start, pixelOf(high))}" stroke="#555"/>
    ${style.legend ? rect(panel, `fill="#fff" fill-opacity="${style.legend === "opaque" ? 1 : 0.8}" stroke="#ccc"`) : ""}
    ${legend.map(({ swatch }, index) => rect(swatch, paintOf(style, index))).join("")}
    ${[...captions, ...words].map(drawWord).join("")}`;
  const rows = Array.from({ length: rowCount(values) }, (_, row): [string, number] => [
    years ? `${1990 + row}` : `r${row}`,
    rowAt(row),
  ]);
  const [xSide, valueSide] = horizontal ? (["left", "bottom"] as const) : (["bottom", "left"] as const);
  const xAxis = years
    ? {
        ...axisOf(
          xSide,
          rows.filter((_, row) => row % 5 === 0),
        ),
        calendar: YEARS,
      }
    : axisOf(xSide, rows);
  const valueAxis = axisOf(
    valueSide,
    levels.map((value) => [String(value), pixelOf(value)]),
  );
  return describedScene({
    raster: await rasterOf(svg, background, style.jpeg),
    background: rgbOf(background),
    look: style.look ?? (horizontal ? "lying-bars" : "bars"),
    plot: PLOT,
    axes: { [xSide]: xAxis, ...(!style.noValueAxis && { [valueSide]: valueAxis }) },
    legend,
    words,
    covered: [...legend.map(({ swatch }) => swatch), ...[...captions, ...words].map(({ box }) => box)],
  });
}

export function barScene(values: Values, style: Style = {}) {
  const { stacked, share = 0.75, errorBar, print } = style;
  const { pitch, rowAt, pixelOf, point } = geometryOf(rowCount(values), style);
  const all = Object.values(values);
  const width = (pitch * share) / (stacked ? 1 : all.length);
  const words: Remark[] = [];
  const bars = all.flatMap((series, index) =>
    series.map((value, row) => {
      if (value === null) return "";
      const below = all.slice(0, stacked ? index : 0).map((other) => other[row] ?? 0);
      const base = below.filter((other) => other * value > 0).reduce((a, b) => a + b, 0);
      const middle = rowAt(row) + (stacked ? 0 : (index - (all.length - 1) / 2) * width);
      const [[a, b], [c, d]] = [
        point(middle - width / 2, pixelOf(base)),
        point(middle + width / 2, pixelOf(base + value)),
      ];
      const box = { left: Math.min(a, c), right: Math.max(a, c), top: Math.min(b, d), bottom: Math.max(b, d) };
      const beyond = style.horizontal ? 22 : -10;
      const place = stacked ? pixelOf(base + value / 2) : pixelOf(value) + Math.sign(value) * beyond;
      if (print) words.push(wordAt(print(value, row), ...point(middle, place)));
      const ends = errorBar ? [value - errorBar, value + errorBar].map(pixelOf) : [];
      const caps = ends.map((end) => `M${point(middle - width / 5, end)}L${point(middle + width / 5, end)}`);
      const whisker = errorBar
        ? `<path d="M${ends.map((end) => point(middle, end)).join("L")}${caps.join("")}" stroke="#000"/>`
        : "";
      return rect(box, paintOf(style, style.fillByRow ? row : index)) + whisker;
    }),
  );
  return sceneAround(bars.join(""), values, style, words);
}

export function areaScene(values: Values, style: Style = {}) {
  const { rowAt, pixelOf } = geometryOf(rowCount(values), style);
  const all = Object.values(values);
  const edge = (index: number) =>
    all[0]!.map((_, row) => {
      const piled = all.slice(style.stacked ? 0 : Math.max(0, index), index + 1);
      return [rowAt(row), pixelOf(piled.reduce((total, series) => total + (series[row] ?? 0), 0))];
    });
  const areas = all.map((_, index) => {
    const path = [...edge(index), ...edge(style.stacked ? index - 1 : -1).reverse()];
    return `<path d="M${path.join("L")}z" stroke-linejoin="round" ${paintOf(style, index)}/>`;
  });
  return sceneAround(areas.join(""), values, { years: true, look: "areas", ...style });
}

/** The largest gap between a measurement and the values that were drawn; infinite if a cell is missing or extra. */
export function worstMiss({ table }: Measurement, values: Values) {
  const rows = rowsOf(table);
  if (rows.length !== rowCount(values) || table.series.length !== Object.keys(values).length) return Infinity;
  const misses = Object.entries(values).flatMap(([name, series]) => {
    const column = table.series.length === 1 ? 0 : table.series.findIndex((each) => each.name === name);
    return series.map((value, row) => {
      const point = rows[row]!.points[column];
      return point && value !== null ? Math.abs(point.value - value) : point || value !== null ? Infinity : 0;
    });
  });
  return Math.max(...misses);
}

export const pointsOf = ({ table }: Measurement) => table.series.flatMap(({ points }) => points);
