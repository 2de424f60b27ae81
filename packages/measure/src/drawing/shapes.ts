import {
  areaOf,
  type Box,
  boxAround,
  type Colour,
  distanceBetween,
  encloses,
  gapBetween,
  grow,
  heightOf,
  intersectionOf,
  type Position,
  type Transform,
  transformBox,
  type VectorPath,
  widthOf,
} from "@unchart/table";
import { movePath, type Text } from "../perceive/elements.ts";

/** A path of a vector chart that shows. */
export interface Shape extends VectorPath {
  /** Of the part that its clip leaves. */
  box: Box;
  /** Its place in the order of drawing. */
  order: number;
  /** Set for a shape that was seen in pixels: half the width of the 90% interval of its edges. */
  error?: number;
}

/** In pixels: coordinates nearer than this are one. */
export const SAME = 0.08;

export function pointsOf({ curve, vertices }: VectorPath): Position[] {
  return curve ?? vertices;
}

export function moveShape(shape: Shape, transform: Transform): Shape {
  return { ...shape, ...movePath(shape, transform), box: transformBox(transform, shape.box) };
}

export function polygonArea(points: readonly Position[]): number {
  return (
    Math.abs(
      points.reduce((twice, [x, y], index) => twice + x * points.at(index - 1)![1] - y * points.at(index - 1)![0], 0),
    ) / 2
  );
}

export function lengthAlong(points: readonly Position[]): number {
  return points.reduce(
    (length, point, index) => length + (index > 0 ? distanceBetween(point, points[index - 1]!) : 0),
    0,
  );
}

/** Of a fill, on average. */
export function thicknessOf(shape: Shape): number {
  const outline = pointsOf(shape);
  return (2 * polygonArea(outline)) / lengthAlong(outline);
}

/** True for a shape that fills its box, but for rounded corners. */
export function isRectangle(shape: Shape): boolean {
  if (shape.vertices.length < 4 || shape.vertices.length > 12) return false;
  const points = pointsOf(shape);
  const box = boxAround(points);
  const isOnRim = ([x, y]: Position): boolean =>
    Math.min(x - box.left, box.right - x, y - box.top, box.bottom - y) < 3 * SAME;
  return (
    shape.vertices.every(isOnRim) &&
    (areaOf(box) < 1 || polygonArea(points) >= (shape.curve ? 0.88 : 0.97) * areaOf(box))
  );
}

/** Where a shape is a straight line that is level or upright, or a rectangle as thin as one: its two ends. */
export function asRule(shape: Shape, thickest: number): [Position, Position] | undefined {
  const { box, stroke } = shape;
  const [width, height] = [widthOf(box), heightOf(box)];
  const isThin =
    Math.min(width, height) < (stroke ? 4 * SAME + 0.004 * Math.max(width, height) : isRectangle(shape) ? thickest : 0);
  if (!isThin || Math.max(width, height) < 1) return undefined;
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  return width > height
    ? [
        [box.left, y],
        [box.right, y],
      ]
    : [
        [x, box.top],
        [x, box.bottom],
      ];
}

export function isWhite(colour: Colour | undefined): boolean {
  return colour !== undefined && Math.min(...colour) > 250;
}

function isSameOutline(a: Shape, b: Shape): boolean {
  return (
    Math.abs(a.vertices.length - b.vertices.length) <= 1 &&
    encloses(grow(a.box, 0.6), b.box) &&
    encloses(grow(b.box, 0.6), a.box) &&
    a.vertices.length > 2
  );
}

/** The paths that show, less letters that are drawn as outlines. A fill and its edge are one shape. */
export function shapesOf(paths: readonly VectorPath[], texts: readonly Text[]): Shape[] {
  const outlined = texts
    .filter(({ confidence, text }) => confidence < 1 && (text === "" ? confidence === 0 : confidence > 0.5))
    .map(({ box, height }) => ({ box: grow(box, 0.25 * height), height }));
  const shapes: Shape[] = [];
  const seen = new Set<string>();
  for (const [order, path] of paths.entries()) {
    const whole = boxAround(pointsOf(path));
    if (path.clip && gapBetween(whole, path.clip) > 0) continue;
    const shape = { ...path, order, box: path.clip ? intersectionOf(whole, path.clip) : whole };
    if (
      outlined.some(
        ({ box, height }) => encloses(box, shape.box) && Math.max(widthOf(whole), heightOf(whole)) < 2.2 * height,
      )
    )
      continue;
    // Some programs draw a shape over itself several times.
    const key = `${Object.values(whole)} ${path.vertices.length} ${path.vertices[0]} ${path.fill} ${path.stroke?.colour}`;
    if (seen.size === seen.add(key).size) continue;
    const last = shapes.at(-1);
    if (last?.fill && !last.stroke && !shape.fill && isSameOutline(last, shape)) last.stroke = shape.stroke;
    else shapes.push(shape);
  }
  return shapes;
}
