// Where the swatches of a legend are.
import {
  type Box,
  centreOf,
  clustersOf,
  gapBetween,
  gapX,
  grow,
  heightOf,
  holds,
  leastBy,
  median,
  padded,
  unionOf,
  widthOf,
} from "@unchart/table";
import type { Shape } from "../drawing/shapes.ts";
import type { Text } from "../perceive/elements.ts";

/** In heights of the text. */
export const WIDEST_GAP = 4;
const LONGEST_SWATCH = 9;

/** Where the text before this one in its row ends. */
export function wallBefore({ box, centre, height }: Text, texts: readonly Text[]): number {
  const before = texts.filter(
    (other) => other.centre[0] < box.left && Math.abs(other.centre[1] - centre[1]) < 0.8 * height,
  );
  return Math.max(...before.map((other) => other.box.right));
}

/** The shapes just before a line of text, as far as they hang together. */
function shapesBefore(text: Text, shapes: readonly Shape[], texts: readonly Text[]): Shape[] {
  const { box, centre, height } = text;
  const wall = wallBefore(text, texts);
  const room = {
    left: Math.max(wall, box.left - (LONGEST_SWATCH + WIDEST_GAP) * height),
    right: box.left + 0.3 * height,
  };
  const near = shapes.filter(
    ({ box: own }) =>
      own.left > room.left &&
      own.right < room.right &&
      heightOf(own) < 3 * height &&
      Math.abs(centreOf(own)[1] - centre[1]) < 0.65 * height &&
      widthOf(own) < LONGEST_SWATCH * height,
  );
  const nearest = leastBy(
    clustersOf(near, (a, b) => gapX(a.box, b.box) < 0.9 * height),
    (cluster) => gapX(unionOf(cluster.map((shape) => shape.box)), box),
    WIDEST_GAP * height,
  );
  // A tick mark or a curve may come close to a swatch, but is of another ink.
  const main = leastBy(nearest ?? [], (shape) => -widthOf(shape.box) - heightOf(shape.box));
  const inkOf = ({ stroke, fill }: Shape): string => `${stroke?.colour ?? fill}`;
  const own =
    nearest?.filter(
      (shape) =>
        gapBetween(shape.box, main!.box) <= 0 ||
        (inkOf(shape) === inkOf(main!) && Math.abs(centreOf(shape.box)[1] - centreOf(main!.box)[1]) < 1),
    ) ?? [];
  return widthOf(unionOf(own.map((shape) => shape.box))) > 0.25 * height ? own : [];
}

/** A dashed line is seen in pieces, and so is one with an open marker. */
function wholeSwatches(seen: readonly Box[], texts: readonly Text[]): Box[] {
  const height = median(texts.filter(({ role }) => role === "legend-label").map((text) => text.height));
  const arePieces = (a: Box, b: Box): boolean =>
    Math.abs(centreOf(a)[1] - centreOf(b)[1]) < 0.4 * height &&
    gapX(a, b) < 1.6 * height &&
    texts.every(({ centre }) => !holds(padded(unionOf([a, b]), 0, 0.5 * height), centre));
  // Swatches that touch are seen as one.
  const parted = (box: Box): Box[] => {
    const isBeside = ({ box: own, centre }: Text): boolean =>
      gapX(own, box) < 3 * height && centre[1] > box.top && centre[1] < box.bottom;
    const beside = heightOf(box) > 2.5 * height ? texts.filter(isBeside) : [];
    return beside.length < 2
      ? [box]
      : beside.map(({ centre: [, y] }) => ({ ...box, top: y - 0.5 * height, bottom: y + 0.5 * height }));
  };
  return clustersOf(seen, arePieces).map(unionOf).flatMap(parted);
}

/** Where a vector chart's swatches are. Its drawing says more exactly than the network, and has some that the network missed. */
function drawnSwatches(seen: readonly Box[], texts: readonly Text[], shapes: readonly Shape[]): Box[] {
  const drawn = texts
    .filter(
      ({ roles, angle }) => angle === 0 && roles["legend-label"] > 0.03 && roles["x-tick"] + roles["y-tick"] < 0.4,
    )
    .map((text) => shapesBefore(text, shapes, texts))
    .filter(({ length }) => length > 0)
    .map((own) => unionOf(own.map(({ box, stroke }) => grow(box, (stroke?.width ?? 0) / 2))));
  return [...drawn, ...seen.filter((box) => drawn.every((other) => gapBetween(box, other) > 0))];
}

/** The boxes of the swatches, from what the network saw and what the drawing states. */
export function swatchesOf(seen: readonly Box[], texts: readonly Text[], shapes: readonly Shape[]): Box[] {
  return drawnSwatches(wholeSwatches(seen, texts), texts, shapes);
}
