import { heightOf, mean, median, type Position, widthOf } from "@unchart/table";
import type { Blob } from "../../pixels/mask.ts";
import type { Drawing } from "../lines/drawing.ts";
import { spreadOf } from "../lines/path.ts";
import { type MarkerStyle, markerDifference, markerStyle } from "../lines/style.ts";

/** A blob that could be one marker. */
export interface Spot {
  blob: Blob;
  centre: Position;
  size: number;
  style: MarkerStyle;
  /** The legend's marker that it plainly is, if any. */
  swatch?: number;
}

/** Spots that look alike. */
export interface Shape {
  spots: Spot[];
  /** The one of middling area. */
  model: Spot;
}

const MOST_SPOTS = 1500;
const MOST_SHAPES = 24;

export function findShapes(drawing: Drawing, swatches: MarkerStyle[]): Shape[] {
  const spots = drawing.blobs.filter((blob) => isCompact(blob, drawing)).slice(0, MOST_SPOTS);
  const groups: Spot[][] = [];
  for (const spot of spots.map((blob) => spotOf(drawing, blob, swatches))) {
    const unlike = groups.map(([first]) => spotDifference(drawing, first!, spot));
    const least = Math.min(...unlike);
    if (least < 1) groups[unlike.indexOf(least)]!.push(spot);
    else if (groups.length < MOST_SHAPES) groups.push([spot]);
  }
  const shapes: Shape[] = [];
  for (const shape of groups.sort((a, b) => b.length - a.length).map(shapeOf)) {
    const twin = shapes.find(({ model }) => spotDifference(drawing, model, shape.model) < 1);
    if (twin) twin.spots.push(...shape.spots);
    else shapes.push(shape);
  }
  return shapes;
}

function shapeOf(spots: Spot[]): Shape {
  const known = spots.filter(({ swatch }) => swatch !== undefined);
  const byArea = (known.length > 0 ? known : spots).toSorted((a, b) => a.blob.pixels.length - b.blob.pixels.length);
  return { spots, model: byArea[Math.floor(0.4 * byArea.length)]! };
}

/** Discs, squares, triangles and crosses all spread alike in every direction; dashes, letters and pairs do not. */
function isCompact({ box, pixels }: Blob, { width, textHeight }: Drawing): boolean {
  const [long, short] = [Math.max(widthOf(box), heightOf(box)), Math.min(widthOf(box), heightOf(box))];
  if (short < Math.max(2, 0.18 * textHeight) || long > 2.5 * textHeight || pixels.length < 0.25 * long * short)
    return false;
  const { xx, xy, yy } = spreadOf(pixels.map((at) => [at % width, Math.floor(at / width)]));
  return Math.hypot(xx - yy, 2 * xy) / (xx + yy) < 0.25 + 0.6 / long;
}

function spotOf(drawing: Drawing, blob: Blob, swatches: MarkerStyle[]): Spot {
  const { width, strength, holes } = drawing;
  const full = median(blob.pixels.filter((at) => !holes[at]).map((at) => strength[at]!));
  const weights = blob.pixels.map((at) => (holes[at] ? 1 : Math.min(1, strength[at]! / full)));
  const middle = (place: (at: number) => number): number =>
    mean(blob.pixels.map((at, index) => weights[index]! * place(at))) / mean(weights) + 0.5;
  const centre: Position = [middle((at) => at % width), middle((at) => Math.floor(at / width))];
  const size = 2 * Math.sqrt((mean(weights) * weights.length) / Math.PI);
  const style = markerStyle(drawing, [centre], size / 2);
  const unlike = swatches.map((swatch) => markerDifference(drawing, swatch, style));
  const [least = Infinity, next = Infinity] = unlike.toSorted((a, b) => a - b);
  return { blob, centre, size, style, swatch: least < 0.7 && least < 0.8 * next ? unlike.indexOf(least) : undefined };
}

/** Under 1 for markers of one shape. A small one changes more with where it falls among the pixels. */
export function spotDifference(drawing: Drawing, a: Spot, b: Spot): number {
  if (a.swatch !== undefined && b.swatch !== undefined) return a.swatch === b.swatch ? 0 : Infinity;
  if (Math.abs(a.size - b.size) > 0.7 + 0.15 * a.size) return Infinity;
  return markerDifference(drawing, a.style, b.style) / Math.min(0.85, 0.25 + 3.5 / a.size);
}
