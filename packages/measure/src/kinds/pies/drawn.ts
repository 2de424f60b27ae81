// A pie or a ring from a vector chart's wedges.
import {
  areaOf,
  centreOf,
  clustersOf,
  distanceBetween,
  gapBetween,
  groupBy,
  heightOf,
  leastBy,
  type Position,
  shareIn,
  sum,
  unionOf,
  widthOf,
} from "@unchart/table";
import { isRectangle, isWhite, lengthAlong, pointsOf, polygonArea, type Shape } from "../../drawing/shapes.ts";
import { isAsStated, shownLook } from "../../drawing/style.ts";
import type { Scene } from "../../scene.ts";
import { type Disc, placeOn, turnOf } from "./disc.ts";
import type { Slice } from "./slices.ts";

/** A ring's arc may be one broad stroke. */
function inkOf(shape: Shape): number {
  return shape.fill ? polygonArea(pointsOf(shape)) : lengthAlong(pointsOf(shape)) * shape.stroke!.width;
}

/** The middle of the turns that a wedge's rim covers. */
function middleOf(shape: Shape, centre: Position): number {
  const points = pointsOf(shape);
  const furthest = Math.max(...points.map((point) => distanceBetween(point, centre)));
  const turns = points
    .filter((point) => distanceBetween(point, centre) > 0.85 * furthest)
    .map((point) => turnOf(centre, point))
    .sort((a, b) => a - b);
  const gapAfter = (index: number): number => (turns[(index + 1) % turns.length]! - turns[index]! + 1) % 1;
  const last = leastBy(turns.keys(), (index) => -gapAfter(index))!;
  return (turns[last]! - (1 - gapAfter(last)) / 2 + 1) % 1;
}

export function drawnPie({ shapes, plot, textHeight, raster }: Scene): { disc: Disc; slices: Slice[] } | undefined {
  const isWedge = (shape: Shape): boolean =>
    shareIn(shape.box, plot) > 0.85 &&
    !isRectangle(shape) &&
    (shape.fill
      ? !isWhite(shape.fill) || shape.stroke !== undefined
      : shape.stroke!.width > 0.35 * textHeight && shape.curve !== undefined) &&
    Math.max(widthOf(shape.box), heightOf(shape.box)) > 0.6 * textHeight &&
    shape.vertices.length > (shape.fill ? 2 : 1);
  const isDisc = (shape: Shape): boolean =>
    Math.abs(polygonArea(pointsOf(shape)) / areaOf(shape.box) - Math.PI / 4) < 0.012 &&
    Math.abs(widthOf(shape.box) / heightOf(shape.box) - 1) < 0.03;
  const candidates = groupBy(
    shapes.filter((shape) => isWedge(shape) && !isDisc(shape)),
    ({ box }) => Object.values(box).map(Math.round).join(),
  ).map((same) => same.at(-1)!);
  const wedges =
    leastBy(
      clustersOf(candidates, (a, b) => gapBetween(a.box, b.box) < textHeight),
      (cluster) => -sum(cluster.map(inkOf)),
    ) ?? [];
  const box = unionOf(wedges.map((shape) => shape.box));
  const [centre, radius] = [centreOf(box), Math.max(widthOf(box), heightOf(box)) / 2];
  const whole = sum(wedges.map(inkOf));
  const hole = wedges.reduce(
    (least, shape) => Math.min(least, ...pointsOf(shape).map((point) => distanceBetween(point, centre))),
    radius,
  );
  // Wedges that overlap, or a pie with depth, have more ink than a disc can hold.
  const filling = wedges.every(({ fill }) => fill)
    ? whole / ((Math.PI / 4) * areaOf(box) * (1 - (hole / radius) ** 2))
    : 1;
  if (wedges.length < 2 || radius < 0.3 * Math.min(widthOf(plot), heightOf(plot)) || filling > 1.06 || filling < 0.65)
    return undefined;
  const slices = wedges.map((shape): Slice => {
    const [middle, half] = [middleOf(shape, centre), inkOf(shape) / whole / 2];
    const [x, y] = placeOn(centre, (hole + 3 * radius) / 4, middle);
    const shown = half > 0.03 ? shownLook(raster, { left: x - 4, right: x + 4, top: y - 4, bottom: y + 4 }) : undefined;
    const stated = shape.fill ?? shape.stroke!.colour;
    const isPlaceholder =
      shown?.grain === 0 && !isAsStated(shown, stated) && stated.every((channel) => channel === stated[0]);
    return { from: middle - half, to: middle + half, colour: isPlaceholder ? shown.colour : stated };
  });
  return {
    disc: { centre, radius, hole, roundness: filling > 0.97 ? 1 : 0.95 },
    slices: slices.sort((a, b) => a.from + a.to - b.from - b.to),
  };
}
