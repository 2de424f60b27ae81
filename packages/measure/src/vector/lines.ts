import { boxAround, heightOf, sum, widthOf } from "@unchart/table";
import type { Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { apart, groupBy, isInPlot, isSmall, isSquare, SAME, type Shape } from "./shapes.ts";

/** Some programs draw a line one stretch at a time. */
function joinedUp(shapes: readonly Shape[]): Shape[] {
  const joined: Shape[] = [];
  for (const shape of shapes) {
    const last = joined.at(-1);
    if (last && apart(last.vertices.at(-1)!, shape.vertices[0]!) < SAME) {
      for (const vertex of shape.vertices.slice(1)) last.vertices.push(vertex);
    } else joined.push({ ...shape, vertices: [...shape.vertices] });
  }
  return joined.map((shape) => ({ ...shape, box: boxAround(shape.vertices) }));
}

/** Axes and grid lines are square. So is a level series or a flight of steps, but it has more corners and goes one way. */
function isRule(shape: Shape): boolean {
  const { vertices, box } = shape;
  const goesOneWay = vertices.every(([x], index) => index === 0 || x > vertices[index - 1]![0] - SAME);
  const isSeries = goesOneWay && vertices.length > (heightOf(box) < SAME ? 2 : 5) && widthOf(box) > 0;
  return isSquare(shape) && !isSeries;
}

/** The stretches of a line with gaps follow each other; lines that overlap are different series. */
function strandsOf(stretches: readonly Shape[]): Shape[][] {
  const strands: Shape[][] = [];
  for (const stretch of stretches) {
    const strand = strands.at(-1);
    if (strand && stretch.box.left > strand.at(-1)!.box.right - SAME) strand.push(stretch);
    else if (strand && stretch.box.right < strand[0]!.box.left + SAME) strand.unshift(stretch);
    else strands.push([stretch]);
  }
  return strands;
}

/** Not a cross, a few arrows of one colour, or the dashes between markers, whose ends are no points. */
function isLine(strand: readonly Shape[], scene: Scene): boolean {
  const covered = sum(strand.map(({ box }) => widthOf(box))) / (strand.at(-1)!.box.right - strand[0]!.box.left);
  const isJoined = strand.length === 1 || (covered > 0.3 && strand.some(({ vertices }) => vertices.length > 2));
  return isJoined && strand.some((shape) => !isSmall(shape, scene));
}

export function linesAmong(shapes: readonly Shape[], scene: Scene): Drawn[] {
  const strokes = shapes.filter(({ stroke, fill, closed }) => stroke && !fill && !closed);
  return groupBy(strokes, ({ stroke, pen }) => `${stroke} ${pen}`).flatMap((alike) =>
    strandsOf(joinedUp(alike).filter((shape) => !isRule(shape)))
      .filter((strand) => isLine(strand, scene))
      .map((strand): Drawn => {
        const points = strand.flatMap(({ vertices }) => vertices).filter((point) => isInPlot(point, scene));
        const distinct = points.filter((point, index) => index === 0 || apart(point, points[index - 1]!) > 1e-3);
        return { kind: "line", colour: alike[0]!.stroke!, pen: alike[0]!.pen, points: distinct };
      })
      .filter(({ points }) => points.length >= 2),
  );
}
