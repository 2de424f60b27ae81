import {
  applyTransform,
  type Box,
  type Frame,
  invert,
  type MeasuredPoint,
  type Measurement,
  type Position,
  pixelOf,
  type Raster,
  valueAt,
} from "@unchart/table";
import sharp from "sharp";
import type { Axis, Scene } from "./scene.ts";

const SERIES_COLOURS = ["#ff00c8", "#00c853", "#00b8ff", "#ffab00", "#7c4dff", "#795548", "#00ffd0", "#c6ff00"];
const LEAST_WIDTH = 900;

export function svgLabel(text: string, [x, y]: Position, colour: string, size: number): string {
  const escaped = text.replace(/[^\p{L}\p{N} .,%-]/gu, (character) => `&#${Math.max(32, character.codePointAt(0)!)};`);
  const halo = `stroke="#fff" stroke-width="${size / 4}" paint-order="stroke"`;
  return `<text x="${x}" y="${y}" font-family="sans-serif" font-size="${size}" fill="${colour}" ${halo}>${escaped}</text>`;
}

function outline({ left, top, right, bottom }: Box, colour: string): string {
  return `<rect x="${left}" y="${top}" width="${right - left}" height="${bottom - top}" fill="none" stroke="${colour}"/>`;
}

function drawAxis({ side, ticks, scale }: Axis, plot: Box, size: number): string[] {
  return ticks.flatMap((tick) => {
    const upright = side === "left" || side === "right";
    const [x, y] = upright ? [plot[side], tick.pixel] : [tick.pixel, plot[side]];
    const text = scale ? String(Number(valueAt(scale, tick.pixel).toPrecision(4))) : tick.label;
    return [
      outline(tick.box, "#2962ff"),
      `<path d="M${x} ${y}m${upright ? "-4 0h8" : "0 -4v8"}" stroke="#2962ff"/>`,
      svgLabel(text, [tick.box.left, tick.box.bottom + size], "#2962ff", size),
    ];
  });
}

function drawScene({ plot, axes, legend, words, toFigure }: Scene, size: number): string {
  const shapes = [
    outline(plot, "#2962ff"),
    ...Object.values(axes).flatMap((axis) => drawAxis(axis, plot, size)),
    ...legend.map(({ swatch }) => outline(swatch, "#00a000")),
    ...words.map(({ box }) => outline(box, "#ff9100")),
  ];
  return `<g transform="matrix(${toFigure.join(" ")})" stroke-width="${size / 16}">${shapes.join("")}</g>`;
}

/** A dot at each end of a point's error bars, joined to it by a line. */
function drawErrorBars(point: MeasuredPoint, axis: number, frame: Frame | undefined, size: number): string[] {
  const { at, value, errorBar = [], xErrorBar = [] } = point;
  const scale = frame?.valueScales[axis];
  if (!frame || !scale) return [];
  const { horizontal, xScale, toFigure } = frame;
  const orient = ([a, b]: Position): Position => (horizontal ? [b, a] : [a, b]);
  const [x, pixel] = orient(applyTransform(invert(toFigure), at));
  const ends = [
    ...errorBar.map((end): Position => [x, pixel + pixelOf(scale, end) - pixelOf(scale, value)]),
    ...(xScale ? xErrorBar.map((end): Position => [pixelOf(xScale, end), pixel]) : []),
  ];
  return ends
    .filter((end) => end.every(Number.isFinite))
    .map((end) => {
      const [cx, cy] = applyTransform(toFigure, orient(end));
      return `<path d="M${at}L${cx},${cy}" stroke-width="${size / 10}"/><circle cx="${cx}" cy="${cy}" r="${size / 10}"/>`;
    });
}

function drawPoints({ table, unread, frame }: Measurement, size: number): string[] {
  const series = table.series.flatMap(({ name, mark, axis, points }, index) => {
    const colour = SERIES_COLOURS[index % SERIES_COLOURS.length]!;
    const dots = points.map(({ at: [x, y], doubts }) => {
      const ring = `stroke="${doubts ? "#f00" : "#000"}" stroke-width="${size / (doubts ? 6 : 16)}"`;
      return `<circle cx="${x}" cy="${y}" r="${size / 4}" fill="${colour}" ${ring}/>`;
    });
    const bars = points.flatMap((point) => drawErrorBars(point, axis, frame, size));
    return [
      `<g stroke="${colour}" fill="${colour}">${bars.join("")}</g>`,
      ...dots,
      svgLabel(`${name} (${mark})`, [2, size * (index + 1)], colour, size),
    ];
  });
  return unread ? [svgLabel(unread, [2, size], "#f00", size)] : series;
}

/** A PNG of the figure with its points and error bars, doubtful points ringed in red, and with the scene's axes, legend and words. */
export function drawOverlay(raster: Raster, measurement: Measurement, scene?: Scene): Promise<Buffer> {
  const { width, height } = raster;
  const zoom = Math.max(1, LEAST_WIDTH / Math.max(width, height));
  const [zoomedWidth, zoomedHeight] = [Math.round(width * zoom), Math.round(height * zoom)];
  const size = Math.max(width, height) / 70;
  const shapes = [scene ? drawScene(scene, size) : "", ...drawPoints(measurement, size)].join("");
  const svg = `<svg width="${zoomedWidth}" height="${zoomedHeight}" viewBox="0 0 ${width} ${height}">${shapes}</svg>`;
  return sharp(raster.rgb, { raw: { width, height, channels: 3 } })
    .resize(zoomedWidth, zoomedHeight)
    .composite([{ input: Buffer.from(svg) }])
    .png()
    .toBuffer();
}
