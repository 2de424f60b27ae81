import { leastBy } from "@unchart/table";
import { assign } from "../../assign.ts";
import { isMarkerSeen } from "../../perceive/seen-markers.ts";
import type { Scene } from "../../scene.ts";
import type { Drawing } from "../lines/drawing.ts";
import { hueAt, meanHue } from "../lines/pens.ts";
import type { Key } from "../lines/series.ts";
import { difference } from "../lines/style.ts";
import { isDashing } from "./dashes.ts";
import { findShapes, type Shape, type Spot, spotDifference } from "./shapes.ts";
import { type Dot, findInHeaps } from "./stamps.ts";

/** The markers of one series. */
export interface Swarm {
  key?: Key;
  size: number;
  dots: Dot[];
}

const UNLIKE = 5;
const NEARLY_ALIKE = 1.5;

/** The series of markers of which at least one stands alone. */
export function findSwarms(scene: Scene, drawing: Drawing, keys: Key[]): Swarm[] {
  const isKeyedByMarkers = keys.filter(({ entry }) => entry.shape === "marker").length > keys.length / 2;
  const found = findShapes(
    drawing,
    keys.flatMap(({ style }) => style.marker ?? []),
  ).filter((shape) => isKeyedByMarkers || !isDashing(drawing, shape));
  const unlike = (key: Key, shape: Shape): number =>
    key.style.marker === null || shape.model.size < 0.7 * (key.style.marker?.radius ?? 0)
      ? Infinity
      : difference(drawing, { ...key.style, stroke: undefined }, styleOf(drawing, shape.model));
  const paired = assign(
    keys.map((key) => found.map((shape) => unlike(key, shape) + 1 / shape.spots.length)),
    UNLIKE,
  );
  const keyOf = (shape: Shape): Key | undefined => keys[paired.indexOf(found.indexOf(shape))];
  const shapes = paired.flatMap((index) => found[index] ?? []);
  // One marker that the axis has cut, or that is touched by text, is no series beside a large one.
  const isRareMarker = (shape: Shape): boolean =>
    scene.look !== "lines" &&
    keys.length === 0 &&
    isAsLarge(shape, shapes[0]!) &&
    shape.spots.filter(({ centre }) => isMarkerSeen(scene, centre)).length > Math.min(1.5, shapes[0]!.spots.length / 6);
  for (const shape of found.filter((each) => !keyOf(each))) {
    const unlikeness = (other: Shape): number => spotDifference(drawing, other.model, shape.model);
    // A grid line or a neighbour changes a marker a little.
    const twin = leastBy(shapes, unlikeness, NEARLY_ALIKE);
    if (twin) twin.spots.push(...shape.spots);
    else if (standsAlone(drawing, shape, shapes, keys.length) || isRareMarker(shape)) shapes.push(shape);
  }
  const singles = shapes.flatMap((shape) =>
    shape.spots.map(({ centre }) => ({ shape, centre, exposed: 1, isAlone: true })),
  );
  const used = new Set(shapes.flatMap(({ spots }) => spots.map(({ blob }) => blob)));
  const heaps = drawing.blobs.filter((blob) => !used.has(blob));
  const dots = [...singles, ...findInHeaps(drawing, shapes, heaps)];
  return shapes.map((shape) => ({
    key: keyOf(shape),
    size: shape.model.size,
    dots: dots.filter((dot) => dot.shape === shape),
  }));
}

/** Two markers that overlap are larger. */
function isAsLarge({ model }: Shape, other: Shape): boolean {
  return model.size > 0.6 * other.model.size && model.size < 1.15 * other.model.size;
}

function styleOf(drawing: Drawing, { blob, style }: Spot): Key["style"] {
  const inked = blob.pixels.filter((at) => drawing.ink[at]);
  return { hue: meanHue(inked.map((at) => hueAt(drawing, at))), marker: style };
}

/** Tells a series that the legend does not show from specks, and from markers of a known shape that overlap. */
function standsAlone(drawing: Drawing, shape: Shape, known: Shape[], keyCount: number): boolean {
  const [first] = known;
  if (!first) return true;
  const { size } = shape.model;
  if (size < 0.6 * first.model.size) return false;
  const hueOf = ({ model }: Shape): Key["style"] => ({ hue: styleOf(drawing, model).hue });
  const isNewColour = known.every((other) => difference(drawing, hueOf(other), hueOf(shape)) > 1.5);
  if (isNewColour) return size < 1.5 * first.model.size && (keyCount === 0 || shape.spots.length >= 3);
  const total = known.reduce((count, { spots }) => count + spots.length, 0);
  return shape.spots.length >= Math.max(3, (keyCount > 0 ? 0.4 : 0.1) * total);
}
