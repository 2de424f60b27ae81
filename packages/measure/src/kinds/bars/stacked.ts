import { type Colour, type DoubtCode, mean, sum } from "@unchart/table";
import { distance, medianColour } from "../../pixels/colour.ts";
import { isMostly, type Piece, type Seam, seamBetween } from "../../pixels/profile.ts";
import { colourOn } from "../ground.ts";
import { type Key, SAME_SERIES } from "../keys.ts";
import { fillLayers, type Layer, layersByPlace, layersOf } from "../layers.ts";
import { type Bar, coreOf, endOf, endsPlainly, rimOf } from "./bar.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";
import { type BarSeries, type Segment, usualStroke } from "./segment.ts";

const TOLERANCE = 70;
const DARK = 90;
const LEAST_SLIVER = 0.15;

/** A seam, with the layer that ends at it and the thin layers that lie in it. */
interface Joint {
  seam: Seam;
  below?: number;
  slivers: number[];
  isEnd: boolean;
}

function jointsOf(bar: Bar, layers: readonly Layer[], bodies: readonly (Piece | undefined)[]): Joint[] {
  const joints: Joint[] = [];
  let below: number | undefined;
  let slivers: number[] = [];
  const colours = (): Colour[] => slivers.map((layer) => layers[layer]!.look.colour);
  const floor: Piece = { from: 0, to: 0, colour: bar.ground.canvas.background };
  for (const [layer, body] of bodies.entries()) {
    if (!body) {
      slivers.push(layer);
      continue;
    }
    joints.push({
      seam: seamBetween(bar.profile, bodies[below ?? -1] ?? floor, body, colours()),
      below,
      slivers,
      isEnd: false,
    });
    [below, slivers] = [layer, []];
  }
  const last = bodies[below ?? -1];
  const seam = endOf({ ...bar, bodies: last ? [last] : [] }, floor.colour, colours());
  return [...joints, { seam: last ? seam : { ...seam, start: 0 }, below, slivers, isEnd: true }];
}

/** A dark outline that shows in other seams lies unseen in a fill as dark. Gives the joint with it restored. */
function withOutline(joint: Joint, layers: readonly Layer[], stroke: number, ink: Colour): Joint {
  const { seam, below, slivers, isEnd } = joint;
  if (below === undefined || seam.stroke > stroke / 2 || !(mean(ink) < DARK)) return joint;
  const lower = mean(layers[below]!.look.colour);
  const upper = isEnd ? Infinity : mean(layers[below + slivers.length + 1]!.look.colour);
  if (Math.min(lower, upper) > DARK) return joint;
  return { ...joint, seam: { ...seam, stroke, start: seam.start - (lower < upper ? stroke - seam.stroke : 0) } };
}

/** The rim where a translucent outline overlaps its own fill is part of that fill, and no line between two. */
function withoutRim({ seam, ...joint }: Joint): Joint {
  const rim = joint.isEnd ? seam.stroke : 0;
  const isOnSliver = (seam.slivers.at(-1) ?? 0) > LEAST_SLIVER;
  const slivers = isOnSliver ? seam.slivers.with(-1, seam.slivers.at(-1)! + rim) : seam.slivers;
  return { ...joint, seam: { start: seam.start + (isOnSliver ? 0 : rim), slivers, stroke: 0 } };
}

/** Where each layer ends, for those that this bar has. */
function endsOf(bar: Bar, layers: readonly Layer[], joints: readonly Joint[], stroke: number): Map<number, number> {
  // The axis line blends with anything, so a sliver on it must show its own colour.
  const foot = bar.profile.slice(0, bar.bodies[0]?.from);
  const isAtFoot = (layer: number): boolean =>
    foot.some((pixel) => isMostly(pixel, layers[layer]!.look.colour, bar.ground.canvas.background));
  const ends = new Map<number, number>();
  for (const { seam, below, slivers, isEnd } of joints) {
    const seen = slivers
      .map((layer, index) => ({ layer, size: seam.slivers[index]! }))
      .filter(({ layer, size }) => size > LEAST_SLIVER && (below !== undefined || isAtFoot(layer)));
    const far = seam.start + sum(seam.slivers) + seam.stroke;
    const near = below === undefined ? 0 : seam.start + (isEnd || seen.length > 0 ? stroke : seam.stroke) / 2;
    if (below !== undefined)
      ends.set(below, isEnd && !endsPlainly(bar) && seen.length === 0 ? rimOf(bar).height - stroke / 2 : near);
    const total = sum(seen.map(({ size }) => size));
    const span = Math.max(total, far - Math.min(stroke, seam.stroke) / 2 - near);
    let end = near;
    for (const { layer, size } of seen) {
      end += (span * size) / total;
      ends.set(layer, end);
    }
  }
  return ends;
}

function stackDoubt(bar: Bar, bodies: readonly (Piece | undefined)[]): DoubtCode | undefined {
  if (!isAccountedFor(bar, bodies)) return "stacking";
  const { left, right } = coreOf(bar);
  const [first, second] = bodies.filter((body) => body !== undefined);
  if (!first || !second || distance(first.colour, second.colour) < TOLERANCE) return undefined;
  const levels = [0.2, 0.4, 0.6, 0.8].map((share) => Math.floor(first.from + share * (first.to - first.from)));
  const isFlanked = [left, right - 1].some((x) =>
    levels.every((level) => distance(colourOn(bar.ground, x, level), second.colour) < TOLERANCE / 4),
  );
  return isFlanked && widthOfLane(bar) > 4 * bar.ground.canvas.rule ? "stacking" : undefined;
}

/** Whether the layers' bodies follow each other up the whole bar, each in its own colour. */
function isAccountedFor({ height, ground, bodies: all }: Bar, bodies: readonly (Piece | undefined)[]): boolean {
  const own = bodies.filter((body) => body !== undefined);
  const slack = 2 * ground.canvas.rule + 2 + bodies.length - own.length;
  const ends = [0, ...own.map(({ to }) => to)];
  const isClosed = [...own.map(({ from }) => from), height].every((from, index) => from - ends[index]! <= slack);
  const isForeign = (piece: Piece): boolean =>
    own.some(
      (body) => piece.from >= body.from && piece.to <= body.to && distance(piece.colour, body.colour) > TOLERANCE / 2,
    );
  return isClosed && !all.some((piece) => piece.to - piece.from > slack && isForeign(piece));
}

/** True for dark outlines round a fill as dark, into which a small segment melts. A blank fill is sure to have them. */
function isHeavilyOutlined(layers: readonly Layer[], stroke: number, ink: Colour, background: Colour): boolean {
  const colours = layers.map(({ look }) => look.colour);
  const isOutlined =
    (stroke > 0 && mean(ink) < DARK) || colours.some((colour) => distance(colour, background) < SAME_SERIES);
  return isOutlined && colours.some((colour) => mean(colour) < DARK / 2);
}

/** Doubts each bar that lacks a layer that most have, or has a fill to spare, where outlines or patterns could be why. */
function lossDoubtsOf(
  bars: readonly Bar[],
  bodies: readonly (readonly (Piece | undefined)[])[],
  keys: readonly Key[],
  isOutlined: boolean,
): (DoubtCode | undefined)[] {
  const isUsual = bodies[0]!.map((_, layer) => bodies.filter((stack) => stack[layer]).length > bars.length / 2);
  const isPatterned = keys.some(({ look }) => look.grain > 0);
  return bodies.map((stack, index) => {
    const isShort = stack.some((body, layer) => !body && isUsual[layer]);
    const hasSpare = bars[index]!.bodies.length > stack.filter(Boolean).length;
    return (isShort && (isOutlined || isPatterned)) || (hasSpare && isPatterned) ? "stacking" : undefined;
  });
}

export function stackedSeries(bars: readonly Bar[], keys: readonly Key[]): BarSeries[] {
  const stacks = bars.map(({ bodies }) => bodies);
  const placed = layersByPlace(stacks, keys);
  const layers = placed ?? layersOf(stacks, keys);
  if (layers.length === 0) return [];
  const bodies = stacks.map((stack) =>
    stack.length === placed?.length ? stack : fillLayers(stack, layers, TOLERANCE),
  );
  const joints = bars.map((bar, index) =>
    jointsOf(bar, layers, bodies[index]!).map((joint) => (bar.spill ? withoutRim(joint) : joint)),
  );
  const seams = (isEnd: boolean): Seam[] =>
    joints
      .flat()
      .filter((joint) => joint.below !== undefined && joint.isEnd === isEnd)
      .map(({ seam }) => seam);
  const { rule, background } = bars[0]!.ground.canvas;
  const ink = medianColour(joints.flat().flatMap(({ seam }) => (seam.ink ? [seam.ink] : [])));
  // An outline in the background's colour shows only between segments, and a dark one may not show on a dark fill.
  const mayHide = layers.some(
    ({ look }) => mean(look.colour) < DARK || distance(ink, background) < distance(look.colour, background),
  );
  const stroke = Math.max(usualStroke(seams(true)), mayHide ? Math.min(usualStroke(seams(false)), rule) : 0);
  const series = layers.map(({ name, look }): BarSeries => ({ name, colour: look.colour, segments: [] }));
  const lossDoubts = lossDoubtsOf(bars, bodies, keys, isHeavilyOutlined(layers, stroke, ink, background));
  bars.forEach((bar, index) => {
    let from = 0;
    const outlined = joints[index]!.map((joint) => withOutline(joint, layers, stroke, ink));
    const doubt = stackDoubt(bar, bodies[index]!) ?? lossDoubts[index];
    for (const [layer, to] of endsOf(bar, layers, outlined, stroke)) {
      series[layer]!.segments.push({ bar, from, to, station: middleOfLane(bar), isOutlined: stroke > 0, doubt });
      from = to;
    }
  });
  return series.map((each) => ({
    ...each,
    segments: each.segments.filter((segment) => !isOutdone(segment, each.segments)),
  }));
}

/** A series has one segment a station, so of two on either side of the baseline the smaller is a stray sliver. */
function isOutdone({ bar, station, from, to }: Segment, others: readonly Segment[]): boolean {
  return others.some(
    (other) => Math.abs(other.station - station) < widthOfLane(bar) / 2 && other.to - other.from > to - from,
  );
}
