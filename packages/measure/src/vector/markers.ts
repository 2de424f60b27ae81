import { type Colour, centreOf, grow, heightOf, holds, mean, type Position, widthOf } from "@unchart/table";
import type { Scene } from "../scene.ts";
import type { Drawn } from "./drawn.ts";
import { apart, groupBy, isFilled, isInPlot, isSmall, SAME, type Shape } from "./shapes.ts";

/** More colours than this are a third variable, and no series. */
const MOST_SERIES = 12;

export interface Marker {
  at: Position;
  colour: Colour;
  outline: string;
  width: number;
}

/** A regular polygon stands on the mean of its corners; a triangle in a square, on the square's centre. */
function anchorOf({ vertices, box, curved }: Shape): Position {
  const isCentred = curved || vertices.length === 2 || Math.abs(widthOf(box) / heightOf(box) - 1) < 0.02;
  return isCentred ? centreOf(box) : [mean(vertices.map(([x]) => x)), mean(vertices.map(([, y]) => y))];
}

/** The same for one shape at any size: its corners' places in their box, in thirds. */
function outlineOf({ vertices, box, curved }: Shape): string {
  if (curved) return "round";
  const third = (offset: number, length: number): number => (length < SAME ? 1 : Math.round((2 * offset) / length));
  const corners = vertices.map(([x, y]) => `${third(x - box.left, widthOf(box))}${third(y - box.top, heightOf(box))}`);
  return [...new Set(corners)].sort().join();
}

/** A marker may be several paths on one spot: a fill and its edge, or the strokes of a cross. */
export function markersAmong(shapes: readonly Shape[], scene: Scene): Marker[] {
  const stacks: Shape[][] = [];
  for (const shape of shapes.filter((each) => isSmall(each, scene))) {
    const stack = stacks.at(-1);
    if (stack && apart(anchorOf(stack[0]!), anchorOf(shape)) < 4 * SAME) stack.push(shape);
    else stacks.push([shape]);
  }
  return stacks.flatMap((stack) => {
    const first = stack[0]!;
    const outlines = [...new Set(stack.map(outlineOf))];
    const isDot = first.vertices.length === 2 && apart(first.vertices[0]!, first.vertices[1]!) < SAME;
    const isCompact =
      Math.max(widthOf(first.box), heightOf(first.box)) < 2 * Math.min(widthOf(first.box), heightOf(first.box));
    if (
      !isDot &&
      !(first.vertices.length > 2 && (first.closed || first.fill || first.curved) && isCompact) &&
      outlines.length < 2
    )
      return [];
    const fill = stack.find((shape) => shape.vertices.length > 2 && isFilled(shape, scene))?.fill;
    const colour = fill ?? stack.find(({ stroke }) => stroke)?.stroke;
    return colour
      ? [
          {
            at: anchorOf(first),
            colour,
            width: widthOf(first.box),
            outline: `${outlines.join(" ")}${fill ? "" : " hollow"}`,
          },
        ]
      : [];
  });
}

/** Bubbles come in any size. Other markers have one, unlike the scraps that flattened shading is cut into. */
function areStamped(alike: readonly Marker[], { textHeight }: Scene): boolean {
  const { outline, width } = alike[0]!;
  const isOneSize = alike.every((marker) => Math.abs(marker.width - width) < 0.5);
  return outline.startsWith("round") || width < SAME || (isOneSize && width > 0.2 * textHeight);
}

export function scattersOf(markers: readonly Marker[], scene: Scene): Drawn[] {
  // Text that is drawn as outlines is small shapes too.
  const isCovered = ({ at }: Marker): boolean => scene.covered.some((box) => holds(grow(box, 1), at));
  const inPlot = markers.filter(({ at }) => isInPlot(at, scene));
  const groups = groupBy(inPlot, ({ colour, outline }) => `${colour} ${outline}`).filter(
    (alike) => alike.filter(isCovered).length <= alike.length / 2 && areStamped(alike, scene),
  );
  const series = groups.length > MOST_SERIES ? groupBy(groups.flat(), ({ outline }) => outline) : groups;
  return series.map((alike) => ({
    kind: "point",
    colour: alike[0]!.colour,
    marker: alike[0]!.outline,
    points: alike.map(({ at }) => at),
  }));
}
