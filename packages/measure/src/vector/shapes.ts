import {
  applyTransform,
  type Box,
  boxAround,
  type Colour,
  centreOf,
  grow,
  heightOf,
  holds,
  invert,
  type Position,
  type VectorPath,
  widthOf,
} from "@unchart/table";
import { colourAt, coverage, distance, distanceFromBlend } from "../pixels/colour.ts";
import type { Scene } from "../scene.ts";

/** In pixels: coordinates that differ by less are the same, but for the rounding of whatever wrote them. */
export const SAME = 0.05;
/** As a distance between colours. */
const FAINTEST = 25;

/** A path in the scene's pixels. */
export interface Shape extends VectorPath {
  box: Box;
}

export function shapesOf(paths: readonly VectorPath[], scene: Scene): Shape[] {
  const toScene = invert(scene.toFigure);
  return paths.map((path) => {
    const vertices = path.vertices.map((vertex) => applyTransform(toScene, vertex));
    return { ...path, vertices, box: boxAround(vertices) };
  });
}

export function apart([x, y]: Position, [otherX, otherY]: Position): number {
  return Math.hypot(x - otherX, y - otherY);
}

/** Each side, the closing one included. */
export function sidesOf({ vertices, closed }: VectorPath): [Position, Position][] {
  const ends = closed ? [...vertices.slice(1), vertices[0]!] : vertices.slice(1);
  return ends.map((end, index) => [vertices[index]!, end]);
}

/** True when every side is level or upright: a rule, a frame, a rectangle or a flight of steps. */
export function isSquare(shape: Shape): boolean {
  return (
    !shape.curved &&
    sidesOf(shape).every(([from, to]) => Math.min(Math.abs(from[0] - to[0]), Math.abs(from[1] - to[1])) < SAME)
  );
}

export function isRectangle(shape: Shape): boolean {
  return (
    shape.vertices.length >= 4 &&
    shape.vertices.length <= 5 &&
    (shape.closed || shape.fill !== undefined) &&
    isSquare(shape)
  );
}

export function isSmall({ box }: Shape, { textHeight }: Scene): boolean {
  return Math.max(widthOf(box), heightOf(box)) <= 2.5 * textHeight;
}

/** True for what a legend draws as a sample. */
export function isSample({ box }: Shape, swatch: Box, { textHeight }: Scene): boolean {
  return (
    holds(grow(swatch, 2), centreOf(box)) &&
    widthOf(box) < widthOf(swatch) + 2 * textHeight &&
    heightOf(box) < heightOf(swatch) + textHeight
  );
}

function coloursAround([x, y]: Position, { raster }: Scene): Colour[] {
  return [-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => colourAt(raster, x + dx, y + dy)));
}

/** True when a stroke of this colour shows at the point. A path may be clipped away or painted over. */
export function shows(colour: Colour, point: Position, scene: Scene): boolean {
  const { background } = scene;
  return coloursAround(point, scene).some(
    (pixel) => coverage(pixel, background, colour) > 0.2 && distanceFromBlend(pixel, background, colour) < 2 * FAINTEST,
  );
}

/** Paths run on beyond the plot that clips them. With no frame, its sides are only roughly known. */
export function isInPlot(point: Position, scene: Scene): boolean {
  const plot = grow(scene.plot, 0.25 * scene.textHeight);
  const wider = { ...plot, left: plot.left - scene.textHeight, right: plot.right + scene.textHeight };
  const isInk = (pixel: Colour): boolean => distance(pixel, scene.background) > FAINTEST;
  return holds(plot, point) || (holds(wider, point) && coloursAround(point, scene).some(isInk));
}

export function isFilled({ fill }: Shape, { background }: Scene): boolean {
  return fill !== undefined && distance(fill, background) > FAINTEST;
}

/** Groups by a key, in the order of first appearance. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string | number): T[][] {
  const groups = new Map<string | number, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return [...groups.values()];
}
