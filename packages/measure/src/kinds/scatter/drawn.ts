// Markers from a vector chart's small shapes.
import { distanceBetween, groupBy, grow, heightOf, holds, median, widthOf } from "@unchart/table";
import { type DrawnSeries, exactMark } from "../../drawing/series.ts";
import { SAME, type Shape } from "../../drawing/shapes.ts";
import { anchorOf, markerStyleOf } from "../../drawing/style.ts";
import type { Scene } from "../../scene.ts";

/** More colours than this are a third variable, and no series. */
const MOST_SERIES = 12;

function sizeOf({ box }: Shape): number {
  return Math.max(widthOf(box), heightOf(box));
}

function isMarker(stack: readonly Shape[]): boolean {
  const { box, vertices, closed, fill, stroke } = stack[0]!;
  const isDot = sizeOf(stack[0]!) < 4 * SAME && (stroke?.width ?? 0) > 1.5;
  const isCompact = sizeOf(stack[0]!) < 2.2 * Math.min(widthOf(box), heightOf(box));
  const isCross =
    stack.length > 1 &&
    stack.every((shape) => shape.vertices.length === 2) &&
    stack.some(
      (shape) =>
        distanceBetween(shape.vertices[0]!, vertices[0]!) > 1 &&
        distanceBetween(shape.vertices[1]!, vertices[0]!) > 1 &&
        sizeOf(shape) < 1.5 * sizeOf(stack[0]!) &&
        sizeOf(shape) > 0.66 * sizeOf(stack[0]!),
    );
  return isDot || isCross || (vertices.length > 2 && isCompact && (closed || fill !== undefined));
}

export function drawnMarkers({ plot, textHeight, look }: Scene, shapes: readonly Shape[]): DrawnSeries[] {
  const stacks: Shape[][] = [];
  const isSmall = (shape: Shape): boolean =>
    sizeOf(shape) < (look === "scatter" && shape.curve && shape.closed ? 6 : 2.2) * textHeight;
  for (const shape of shapes.filter((each) => isSmall(each) && holds(grow(plot, 0.4 * textHeight), anchorOf(each)))) {
    const stack = stacks.at(-1);
    const isOnIt =
      stack &&
      distanceBetween(anchorOf(stack[0]!), anchorOf(shape)) < 0.06 * sizeOf(shape) + 2 * SAME &&
      (shape.vertices.length === 2) === (stack[0]!.vertices.length === 2);
    if (isOnIt && stack.length < 4) stack.push(shape);
    else stacks.push([shape]);
  }
  const markers = stacks.filter(isMarker).flatMap((stack) => {
    const style = markerStyleOf(stack);
    return style ? { stack, style } : [];
  });
  const groups = groupBy(markers, ({ style }) => JSON.stringify(style));
  return (groups.length > MOST_SERIES ? groupBy(markers, ({ style }) => style.outline) : groups).flatMap(
    (alike): DrawnSeries[] => {
      // Bubbles come in any size. Other markers have one, unlike the scraps that flattened shading is cut into.
      const usual = median(alike.map(({ stack }) => sizeOf(stack[0]!)));
      const own = alike.filter(
        ({ stack, style }) => style.outline === "round" || Math.abs(sizeOf(stack[0]!) - usual) < 0.15 * usual + 0.5,
      );
      const distinct = groupBy(own, ({ stack }) =>
        anchorOf(stack[0]!)
          .map((place) => Math.round(place * 5))
          .join(),
      );
      const marks = distinct.map(([first]) => exactMark(anchorOf(first!.stack[0]!)));
      return own.length < 0.7 * alike.length
        ? []
        : [{ kind: "point", style: { marker: alike[0]!.style }, marks, shapes: own.flatMap(({ stack }) => stack) }];
    },
  );
}
