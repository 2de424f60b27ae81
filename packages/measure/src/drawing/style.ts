// How a series or a legend's swatch is drawn, and how unlike two such styles are.
import {
  areaOf,
  type Box,
  type Colour,
  centreOf,
  groupBy,
  grow,
  heightOf,
  leastBy,
  mean,
  type Position,
  type Raster,
  shareIn,
  unionOf,
  widthOf,
} from "@unchart/table";
import { chroma, distance } from "../pixels/colour.ts";
import { type Look, lookDistance, lookOf, swatchLook } from "../pixels/look.ts";
import type { LegendEntry } from "../scene.ts";
import { isRectangle, isWhite, SAME, type Shape } from "./shapes.ts";

export interface MarkerStyle {
  /** The same for one shape at any size. */
  outline: string;
  colour: Colour;
  isHollow: boolean;
}

export interface Style {
  fill?: Look | undefined;
  /** Of a fill's outline. */
  edge?: Colour | undefined;
  stroke?: Shape["stroke"];
  marker?: MarkerStyle | undefined;
}

/** In pixels: a thinner fill shows too little to tell a pattern. */
const LEAST_SAMPLE = 5;

/** What a rectangle shows, if it is large enough to tell. A pattern or a shading does not show the colour that the file gives. */
export function shownLook(raster: Raster, box: Box): Look | undefined {
  const side = Math.min(widthOf(box), heightOf(box));
  return side < LEAST_SAMPLE ? undefined : lookOf(raster, grow(box, -Math.max(1.5, Math.min(3, side / 5))));
}

export function isAsStated(shown: Look, fill: Colour | undefined): boolean {
  return shown.grain === 0 && distance(shown.colour, fill ?? [255, 255, 255]) < 14;
}

/** A regular polygon stands on the mean of its corners; a triangle in a square, on the square's centre. */
export function anchorOf({ vertices, box, curve }: Shape): Position {
  const isCentred = curve || vertices.length !== 3 || Math.abs(widthOf(box) / heightOf(box) - 1) < 0.05;
  return isCentred ? centreOf(box) : [mean(vertices.map(([x]) => x)), mean(vertices.map(([, y]) => y))];
}

/** Its corners' places in their box, in thirds. */
function outlineOf({ vertices, box, curve }: Shape): string {
  if (curve || vertices.length > 11) return "round";
  const third = (offset: number, length: number): number => (length < 4 * SAME ? 1 : Math.round((2 * offset) / length));
  return [
    ...new Set(vertices.map(([x, y]) => `${third(x - box.left, widthOf(box))}${third(y - box.top, heightOf(box))}`)),
  ]
    .sort()
    .join();
}

/** A marker may be several paths on one spot: a fill and its edge, or the strokes of a cross. */
export function markerStyleOf(stack: readonly Shape[]): MarkerStyle | undefined {
  const solid = stack.filter(({ vertices, fill }) => fill && vertices.length > 2);
  const fill = solid.findLast((shape) => !isWhite(shape.fill))?.fill;
  const colour = fill ?? stack.find(({ stroke }) => stroke)?.stroke?.colour;
  // A ring is drawn as two outlines of one object.
  const isRing = groupBy(solid, ({ object }) => object).some(
    (parts) => parts.length === 2 && areaOf(parts[0]!.box) !== areaOf(parts[1]!.box),
  );
  return colour && { outline: [...new Set(stack.map(outlineOf))].sort().join(" "), colour, isHollow: !fill || isRing };
}

/** A swatch's shapes, less the tile that some programs put behind each. */
function withoutTile(shapes: readonly Shape[]): Shape[] {
  const isColoured = ({ fill, stroke }: Shape): boolean => chroma(fill ?? stroke!.colour) > 60;
  const isTile = (shape: Shape): boolean =>
    isRectangle(shape) &&
    Math.min(...(shape.stroke?.colour ?? [255])) > 190 &&
    shapes.some(
      (other) =>
        other !== shape &&
        // Behind a coloured line, a darker tile stands for its band.
        Math.min(...(shape.fill ?? [0])) > (isColoured(other) && shapes.length < 6 ? 170 : 225) &&
        shareIn(grow(other.box, 0.5), grow(shape.box, 1)) > 0.9 &&
        areaOf(other.box) < 0.8 * areaOf(shape.box),
    );
  return shapes.filter((shape) => !isTile(shape));
}

function strokeOfKey(dashes: readonly Shape[]): NonNullable<Shape["stroke"]> {
  const longest = leastBy(dashes, ({ box }) => -widthOf(box))!;
  const stroke = longest.stroke ?? { colour: longest.fill!, width: heightOf(longest.box), dash: [] };
  return stroke.dash.length === 0 && dashes.length > 2 ? { ...stroke, dash: [widthOf(longest.box), 1] } : stroke;
}

export function styleOfKey(entry: LegendEntry, raster: Raster): Style {
  const { swatch, shape, colour } = entry;
  const shapes = withoutTile(entry.shapes);
  if (shapes.length === 0)
    return shape === "line"
      ? { stroke: { colour, width: heightOf(swatch), dash: [] } }
      : { fill: swatchLook(raster, swatch) };
  const isFlat = ({ box }: Shape): boolean => heightOf(box) < Math.max(4 * SAME, Math.min(0.2 * widthOf(box), 5));
  const [dashes, body] = [shapes.filter(isFlat), shapes.filter((each) => !isFlat(each))];
  const patch = leastBy(body, ({ box, fill }) => -areaOf(box) - (fill ? 1 : 0));
  if (widthOf(unionOf(dashes.map(({ box }) => box))) > 1.3 * (patch ? widthOf(patch.box) : 0))
    return { stroke: strokeOfKey(dashes), marker: markerStyleOf(body) };
  const shown = isRectangle(patch!) ? shownLook(raster, patch!.box) : undefined;
  const fill = shown && !isAsStated(shown, patch!.fill) ? shown : { colour: patch!.fill ?? [255, 255, 255], grain: 0 };
  return {
    fill,
    edge: shapes.findLast((each) => each.stroke && isRectangle(each))?.stroke?.colour,
    marker: markerStyleOf(shapes),
  };
}

function dashCost(a: readonly number[], b: readonly number[]): number {
  if (a.length === 0 || b.length === 0) return a.length === b.length ? 0 : 25;
  return Math.min(15, 8 * Math.abs(Math.log((a[0]! + 0.5) / (b[0]! + 0.5))) + 3 * Math.abs(a.length - b.length));
}

function markerCost(a?: MarkerStyle, b?: MarkerStyle): number {
  if (!a || !b) return a === b ? 0 : 20;
  return distance(a.colour, b.colour) + (a.outline === b.outline ? 0 : 20) + (a.isHollow === b.isHollow ? 0 : 20);
}

/** In about units of colour: 0 when a series is drawn just as the key is. */
export function unlikeness(series: Style, key: Style): number {
  if (series.fill) {
    const edges = series.edge && key.edge ? distance(series.edge, key.edge) / 3 : 0;
    // A fine pattern looks otherwise in a small swatch.
    const fills = key.fill
      ? lookDistance(series.fill, key.fill) / (series.fill.grain > 0 && key.fill.grain > 0 ? 2 : 1)
      : 30 + distance(series.fill.colour, key.stroke!.colour);
    return fills + edges + (key.marker && key.marker.outline !== "00,02,20,22" ? 8 : 0);
  }
  const { stroke, marker } = series;
  if (!stroke)
    return key.marker
      ? markerCost(marker, key.marker) + (key.stroke ? 15 : 0)
      : 30 + distance(marker!.colour, (key.stroke ?? key.fill)!.colour);
  // Some legends show a line by a dot or a patch of its colour.
  if (!key.stroke)
    return (
      (marker ? 10 + markerCost(marker, key.marker) : 30) +
      distance(stroke.colour, key.marker?.colour ?? key.fill!.colour)
    );
  const weight = Math.min(10, 6 * Math.abs(Math.log((stroke.width + 0.5) / (key.stroke.width + 0.5))));
  return (
    distance(stroke.colour, key.stroke.colour) +
    dashCost(stroke.dash, key.stroke.dash) +
    weight +
    markerCost(marker, key.marker)
  );
}
