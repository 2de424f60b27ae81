import { type Box, heightOf, listOf, type Position, widthOf } from "@unchart/table";
import type { Random } from "../../random.ts";
import { type Block, blockOf, boundsOf, type Face, type Placing, write } from "../lettering.ts";
import type { Pen, Stroke } from "../pen.ts";
import type { Theme } from "../theme.ts";
import type { Ticks } from "./scales.ts";

export type Side = "left" | "right" | "top" | "bottom";

/** An axis whose labels have been fitted to its length. */
export interface Axis {
  side: Side;
  scale: Ticks;
  /** Whether places run down the page, as the rows of lying bars do. */
  isDownward: boolean;
  labels: Block[];
  angle: number;
  /** How far the labels reach from the plot, and how far all of the axis does. */
  labelDepth: number;
  depth: number;
  title?: { block: Block; isAbove: boolean; angle: number };
}

export interface AxisRequest extends Pick<Axis, "side" | "scale" | "isDownward"> {
  length: number;
  /** How wide labels beside the plot may be. */
  widest: number;
  isLabelled: boolean;
  title?: string;
  colour?: string;
}

function isUpright(side: Side): boolean {
  return side === "left" || side === "right";
}

function fitted(random: Random, face: Face, { side, scale, length, widest }: AxisRequest): [Block[], number] {
  const { ticks } = scale;
  const pitch = length * Math.abs((ticks[1]?.place ?? 1) - (ticks[1] ? ticks[0]!.place : 0));
  const within = (room: number): Block[] => ticks.map(({ label }) => blockOf(label, face, room));
  if (isUpright(side)) {
    const isTurned = within(Infinity).every(({ width }) => width < 0.8 * pitch) && random.chance(0.16);
    const fitsWrapped = within(widest).every(({ height }) => height < pitch - 0.5 * face.size);
    return [within(fitsWrapped ? widest : Infinity), isTurned ? 90 : 0];
  }
  const level = within(pitch - 0.4 * face.size);
  const fits = level.every(({ width, lines }) => width < pitch - 0.15 * face.size && lines.length <= 4);
  if (fits && random.chance(0.88)) return [level, 0];
  const angle =
    pitch < 1.05 * face.size
      ? 90
      : random.pick([45, 45, 45, 90, 90, 60, 30, -30, -45, -90, random.integer(15, 75), -random.integer(15, 70)]);
  return [within(pitch > 3.5 * face.size ? 8 * face.size : Infinity), angle];
}

function labelPlacing({ side, angle }: Pick<Axis, "side" | "angle">, at: Position): Placing {
  const [before, after] = side === "left" || side === "top" ? [1, 0] : [0, 1];
  if (isUpright(side)) return { at, angle, anchor: angle === 0 ? [before, 0.5] : [0.5, before] };
  return {
    at,
    angle,
    anchor: angle === 0 ? [0.5, before] : [angle > 0 ? after : before, Math.abs(angle) === 90 ? 0.5 : 0.2],
  };
}

export function planAxis(random: Random, theme: Theme, request: AxisRequest): Axis {
  const { side, scale, isDownward, isLabelled, colour = theme.face.colour } = request;
  const { size } = theme.face;
  const [labels, angle] = fitted(random, { ...theme.face, colour }, request);
  const sizes = labels.map((block) => (isUpright(side) ? widthOf : heightOf)(boundsOf(block, { at: [0, 0], angle })));
  const labelDepth = theme.ticks.out + (isLabelled ? theme.padding + Math.max(...sizes) : 0);
  const block = blockOf(request.title ?? "", { ...theme.axisTitleFace, colour }, request.length);
  const isAbove = isUpright(side) && block.width < 8 * size && random.chance(0.2);
  const turn = isUpright(side) && !isAbove ? (side === "right" && random.chance(0.4) ? -90 : 90) : 0;
  const gap = size * random.between(0.45, 1.5);
  const title = request.title && isLabelled ? { block, isAbove, angle: turn } : undefined;
  const depth =
    labelDepth + (scale.groups && isLabelled ? 1.6 * size : 0) + (title && !isAbove ? gap + block.height : 0);
  return { side, scale, isDownward, labels: isLabelled ? labels : [], angle, labelDepth, depth, title };
}

/** The point at a place along the axis, `out` beyond the plot's edge. */
function pointOn({ side, isDownward }: Axis, plot: Box, place: number, out: number): Position {
  const across = plot[side] + (side === "left" || side === "top" ? -out : out);
  if (!isUpright(side)) return [plot.left + place * widthOf(plot), across];
  return [across, plot.top + (isDownward ? place : 1 - place) * heightOf(plot)];
}

function minorPlaces({ ticks, minor }: Ticks, parts: number): number[] {
  const step = ticks[1] ? (ticks[1].place - ticks[0]!.place) / parts : 0;
  return minor ?? listOf((ticks.length - 1) * parts, (i) => ticks[0]!.place + i * step);
}

export function drawGrid(pen: Pen, { stroke, minor }: NonNullable<Theme["grid"]>, axis: Axis, plot: Box): void {
  const breadth = isUpright(axis.side) ? widthOf(plot) : heightOf(plot);
  const rule = (place: number, style: Stroke): void =>
    pen.line([pointOn(axis, plot, place, 0), pointOn(axis, plot, place, -breadth)], style);
  for (const place of minor ? minorPlaces(axis.scale, 2) : []) rule(place, { ...stroke, width: 0.7 * stroke.width });
  for (const place of axis.scale.marks ?? axis.scale.ticks.map((tick) => tick.place)) rule(place, stroke);
}

export function drawAxis(pen: Pen, theme: Theme, axis: Axis, plot: Box, hasSpine: boolean): void {
  const { side, scale, labels, labelDepth, depth, title } = axis;
  const { ticks, rule, face, padding } = theme;
  const at = (place: number, out: number): Position => pointOn(axis, plot, place, out);
  const places = scale.marks ?? scale.ticks.map(({ place }) => place);
  const [from = 0, to = 1] = theme.spines === "detached" ? [places[0], places.at(-1)] : [];
  if (hasSpine) pen.line([at(from, 0), at(to, 0)], rule);
  if (ticks.out + ticks.in > 0) {
    for (const place of places) pen.line([at(place, ticks.out), at(place, -ticks.in)], rule);
    for (const place of scale.minor || (ticks.minor > 1 && !scale.marks) ? minorPlaces(scale, ticks.minor) : [])
      pen.line([at(place, ticks.out / 2), at(place, -ticks.in / 2)], rule);
  }
  if (labels.length === 0) return;
  for (const [index, block] of labels.entries()) {
    const placing = labelPlacing(axis, at(scale.ticks[index]!.place, ticks.out + padding));
    write(pen, block, isUpright(side) ? "y-tick" : "x-tick", placing);
  }
  const across = { side, angle: isUpright(side) ? 90 : 0 };
  for (const { place, label } of scale.groups ?? [])
    write(pen, blockOf(label, face), "tick-group", labelPlacing(across, at(place, labelDepth + 0.8 * face.size)));
  const overCorner: Position = [plot[side], plot.top - 0.9 * face.size];
  if (scale.factor) {
    const placing: Placing = isUpright(side)
      ? { at: [overCorner[0], plot.top - 0.4 * face.size], anchor: [0, 1] }
      : { at: at(1, labelDepth + 0.6 * face.size), anchor: [1, 0] };
    write(pen, blockOf(scale.factor, face), "axis-title", placing);
  }
  if (title?.isAbove && !scale.factor) {
    const x = at(0, labelDepth)[0];
    write(pen, title.block, "axis-title", { at: [x, overCorner[1]], anchor: [side === "left" ? 0 : 1, 1] });
  } else if (title && !title.isAbove) {
    const centre = at(0.5, depth - title.block.height / 2);
    write(pen, title.block, "axis-title", { at: centre, anchor: [0.5, 0.5], angle: title.angle });
  }
}
