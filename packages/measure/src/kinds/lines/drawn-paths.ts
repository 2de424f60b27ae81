// Lines from a vector chart's strokes.
import {
  type Box,
  boxAround,
  distanceBetween,
  groupBy,
  grow,
  heightOf,
  holds,
  intersectionOf,
  leastBy,
  listOf,
  median,
  type Position,
  widthOf,
} from "@unchart/table";
import { xAxisOf } from "../../axes.ts";
import { crossingsAt, distanceToLine } from "../../drawing/outline.ts";
import { type DrawnSeries, exactMark } from "../../drawing/series.ts";
import { isRectangle, isWhite, lengthAlong, pointsOf, SAME, type Shape, thicknessOf } from "../../drawing/shapes.ts";
import type { Scene } from "../../scene.ts";
import { gapsOf, unevenness } from "../../spans.ts";

/** A stretch of line, from its left end. */
interface Piece {
  shapes: Shape[];
  vertices: Position[];
  path: Position[];
  stroke: NonNullable<Shape["stroke"]>;
  isExact: boolean;
}

/** The middle of a stroke that is drawn as the outline of its ink. */
function centreLineOf(shape: Shape, textHeight: number): Piece | undefined {
  const { box, fill } = shape;
  const outline = pointsOf(shape);
  const width = thicknessOf(shape);
  if (!fill || isWhite(fill) || width > 0.45 * textHeight || widthOf(box) < 3 * width || isRectangle(shape))
    return undefined;
  const count = Math.ceil(widthOf(box) - width);
  const path = listOf(count + 1, (step): Position[] => {
    const x = box.left + width / 2 + (step * (widthOf(box) - width)) / count;
    const ys = crossingsAt(outline, x);
    return ys.length > 1 ? [[x, (ys[0]! + ys.at(-1)!) / 2]] : [];
  }).flat();
  return path.length > 1
    ? { shapes: [shape], vertices: path, path, stroke: { colour: fill, width, dash: [] }, isExact: false }
    : undefined;
}

function pieceOf(shape: Shape, textHeight: number): Piece | undefined {
  const { vertices, stroke, fill, closed } = shape;
  if (fill && vertices.length > 2 && (closed || !stroke)) return centreLineOf(shape, textHeight);
  return stroke && !isWhite(stroke.colour) && !(closed && isRectangle(shape))
    ? { shapes: [shape], vertices: [...vertices], path: [...pointsOf(shape)], stroke, isExact: true }
    : undefined;
}

/** Where two lines run close, the shading between them is as thin as a stroke's outline. Its corners lie on them. */
function withoutShading(pieces: readonly Piece[]): Piece[] {
  const strokes = pieces.filter(({ isExact, shapes }) => isExact && !shapes[0]!.closed);
  const isOnStroke = (corner: Position): boolean => strokes.some(({ path }) => distanceToLine(path, corner) < SAME);
  return pieces.filter(({ isExact, shapes }) => isExact || !shapes[0]!.vertices.every(isOnStroke));
}

function append(piece: Piece, next: Piece): void {
  const from = Number(distanceBetween(piece.path.at(-1)!, next.path[0]!) < 4 * SAME);
  for (const vertex of next.vertices.slice(from)) piece.vertices.push(vertex);
  for (const point of next.path.slice(from)) piece.path.push(point);
  piece.shapes.push(...next.shapes);
}

/** Some programs draw a line one stretch at a time. */
function joinedUp(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    const isNext = last && distanceBetween(last.path.at(-1)!, piece.path[0]!) < 4 * SAME;
    if (isNext) append(last, piece);
    else joined.push(piece);
  }
  return joined.map((piece) =>
    piece.path[0]![0] > piece.path.at(-1)![0]
      ? { ...piece, vertices: piece.vertices.reverse(), path: piece.path.reverse() }
      : piece,
  );
}

function isSquare({ path }: Piece): boolean {
  return path.every(
    ([x, y], index) =>
      index === 0 ||
      Math.min(Math.abs(x - path[index - 1]![0]), Math.abs(y - path[index - 1]![1])) <
        3 * SAME + 0.003 * distanceBetween([x, y], path[index - 1]!),
  );
}

function goesOneWay({ path }: Piece): boolean {
  return gapsOf(path.map(([x]) => x)).every((gap) => gap > -0.5);
}

/** Axes, grid lines and error bars are square. So is a flight of steps, but it has more corners and goes one way. */
function isFurniture(piece: Piece): boolean {
  const box = boxAround(piece.path);
  return (
    isSquare(piece) &&
    !(goesOneWay(piece) && piece.vertices.length > (heightOf(box) < 4 * SAME ? 2 : 4) && widthOf(box) > 1)
  );
}

/** The pieces that are no furniture, and the level ones that lead straight into them: many a curve starts flat. */
function curvesAmong(pieces: readonly Piece[], textHeight: number): Piece[] {
  const curves = pieces.filter((piece) => !isFurniture(piece));
  const meets = (left: Piece, right: Piece): boolean => distanceBetween(left.path.at(-1)!, right.path[0]!) < 1;
  const isLeadIn = (piece: Piece): boolean =>
    heightOf(boxAround(piece.path)) < 1 &&
    widthOf(boxAround(piece.path)) > 2.2 * textHeight &&
    curves.some((curve) => meets(piece, curve) || meets(curve, piece));
  return [...curves, ...pieces.filter((piece) => isFurniture(piece) && isLeadIn(piece))];
}

/** Joins the stretches of lines that have gaps, each to the one that it best carries on. */
function strandsOf(pieces: readonly Piece[], textHeight: number): Piece[] {
  const sorted = pieces.toSorted((a, b) => a.path[0]![0] - b.path[0]![0]);
  const isAlone = sorted.every(
    (piece, index) => index === 0 || piece.path[0]![0] > sorted[index - 1]!.path.at(-1)![0] - 1,
  );
  const strands: Piece[] = [];
  for (const piece of sorted) {
    const start = piece.path[0]!;
    const cost = ({ path }: Piece): number => {
      const [end, before] = [
        path.at(-1)!,
        path.findLast((point) => distanceBetween(point, path.at(-1)!) > 2) ?? path[0]!,
      ];
      const gap = distanceBetween(end, start);
      if (start[0] < end[0] - 1) return Infinity;
      const ahead = gap / (distanceBetween(end, before) || 1);
      const miss = distanceBetween(
        [end[0] + ahead * (end[0] - before[0]), end[1] + ahead * (end[1] - before[1])],
        start,
      );
      const isLong = piece.vertices.length > 2 && path.length > 2;
      return isAlone && isLong ? 0 : Math.min(gap, miss + gap / 8) / textHeight;
    };
    const strand = leastBy(strands, cost, 1.3);
    if (strand) append(strand, piece);
    else strands.push(piece);
  }
  return strands;
}

/** The part of a straight line that lies in a box. */
function clipped([from, to]: readonly Position[], box: Box): Position[] {
  const along = listOf(
    201,
    (step): Position => [from![0] + ((to![0] - from![0]) * step) / 200, from![1] + ((to![1] - from![1]) * step) / 200],
  ).filter((point) => holds(box, point));
  return along.length > 1 ? [along[0]!, along.at(-1)!] : [];
}

/** A smoothed line has its data at its vertices. A curve that was drawn by hand has no points of its own. */
function dataOf(scene: Scene, { vertices, path, shapes }: Piece): Position[] {
  const xs = vertices.map(([x]) => x);
  const isSmoothed =
    !xAxisOf(scene, false)?.scale || (vertices.length > 3 && unevenness(xs) < 0.06 * median(gapsOf(xs)));
  const shown = intersectionOf(
    grow(scene.plot, 0.5 * scene.textHeight),
    grow(shapes[0]!.clip ?? scene.plot, shapes[0]!.clip ? 0.5 : Infinity),
  );
  const points = isSmoothed ? vertices : path;
  const inside = points.filter(
    (point, index) => holds(shown, point) && (index === 0 || distanceBetween(point, points[index - 1]!) > 1e-3),
  );
  return inside.length < 2 && points.length === 2 ? clipped(points, shown) : inside;
}

/** A flight of steps has a point at its start, after each drop or rise, and at its end. */
function stepsOf(points: readonly Position[]): Position[] {
  return points.filter(([x, y], index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    return !before || !after || (Math.abs(y - before[1]) > 2 * SAME && after[0] - x > 2 * SAME);
  });
}

/** The lines among these shapes, and the level strokes that are series only if a legend says so. */
export function drawnLines(scene: Scene, shapes: readonly Shape[]): { lines: DrawnSeries[]; levels: DrawnSeries[] } {
  const { textHeight, plot } = scene;
  const pieces = withoutShading(shapes.flatMap((shape) => pieceOf(shape, textHeight) ?? []));
  const lots = groupBy(
    pieces,
    ({ stroke: { colour, width, dash }, isExact }) =>
      `${colour} ${isExact && width.toFixed(1)} ${dash.map((length) => length.toFixed(1))}`,
  ).map(joinedUp);
  const seriesOf = (piece: Piece): DrawnSeries[] => {
    const points = dataOf(scene, piece);
    const isStep =
      isSquare(piece) &&
      heightOf(boxAround(points)) > 1 &&
      lengthAlong(piece.path) > piece.path.length &&
      piece.path.every(
        ([x, y], index) =>
          index === 0 ||
          Math.min(Math.abs(x - piece.path[index - 1]![0]), Math.abs(y - piece.path[index - 1]![1])) < SAME / 4,
      );
    const marks = (isStep ? stepsOf(points) : points).map((at) =>
      piece.isExact ? exactMark(at) : { at, error: 0.3 + piece.stroke.width / 4 },
    );
    const isBroken =
      piece.stroke.dash.length === 0 &&
      piece.shapes.length > 8 &&
      lengthAlong(piece.path) >
        1.15 *
          piece.shapes.reduce((length, shape) => length + lengthAlong(pointsOf(shape)) / (piece.isExact ? 1 : 2), 0);
    const stroke = isBroken ? { ...piece.stroke, dash: [lengthAlong(pointsOf(piece.shapes[1]!)), 1] } : piece.stroke;
    return marks.length < 2
      ? []
      : [{ kind: isStep ? "step" : "line", style: { stroke }, marks, shapes: piece.shapes, path: piece.path }];
  };
  const isLevel = ({ path }: Piece): boolean =>
    heightOf(boxAround(path)) < 1 && widthOf(boxAround(path)) > 0.25 * widthOf(plot);
  return {
    lines: lots.flatMap((lot) => strandsOf(curvesAmong(lot, textHeight), textHeight)).flatMap(seriesOf),
    levels: lots
      .flatMap((lot) =>
        lot.filter(isLevel).length === 1 ? lot.filter((piece) => isLevel(piece) && isFurniture(piece)) : [],
      )
      .flatMap(seriesOf),
  };
}
