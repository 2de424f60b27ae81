import {
  applyTransform,
  type Colour,
  chain,
  distanceBetween,
  listOf,
  type Position,
  sum,
  type Transform,
  type VectorPath,
} from "@unchart/table";
import { clipOf, matrixOf, type PageObject, pointOf } from "./objects.ts";
import { type Pdfium, results } from "./pdfium.ts";

const [CURVE, MOVE] = [1, 2];
const MOST_DASHES = 12;
const MOST_STEPS = 24;

function colourOf(pdfium: Pdfium, handle: number, paint: "Fill" | "Stroke"): Colour | undefined {
  const { api, scratch } = pdfium;
  // A pattern has no one colour; it counts as grey.
  if (!api[`FPDFPageObj_Get${paint}Color`](handle, scratch, scratch + 4, scratch + 8, scratch + 12)) {
    return [128, 128, 128];
  }
  const [red = 0, green = 0, blue = 0, alpha = 0] = results(pdfium, "HEAPU32", 4);
  const onWhite = (channel: number): number => Math.round(255 - ((255 - channel) * alpha) / 255);
  return alpha > 0 ? [onWhite(red), onWhite(green), onWhite(blue)] : undefined;
}

function strokeOf(pdfium: Pdfium, handle: number, zoom: number): VectorPath["stroke"] {
  const { api, scratch } = pdfium;
  const colour = colourOf(pdfium, handle, "Stroke");
  const dashes = Math.min(MOST_DASHES, api.FPDFPageObj_GetDashCount(handle));
  api.FPDFPageObj_GetStrokeWidth(handle, scratch);
  const hasDashes = dashes > 0 && api.FPDFPageObj_GetDashArray(handle, scratch + 4, MOST_DASHES);
  const [width = 0, ...dash] = results(pdfium, "HEAPF32", hasDashes ? 1 + dashes : 1).map((length) => length * zoom);
  return colour && { colour, width, dash };
}

function paintOf(pdfium: Pdfium, handle: number, [a, b, c, d]: Transform): Pick<VectorPath, "fill" | "stroke"> {
  pdfium.api.FPDFPath_GetDrawMode(handle, pdfium.scratch, pdfium.scratch + 4);
  const [filled, stroked] = results(pdfium, "HEAPU32", 2);
  return {
    fill: filled ? colourOf(pdfium, handle, "Fill") : undefined,
    stroke: stroked ? strokeOf(pdfium, handle, Math.sqrt(Math.abs(a * d - b * c))) : undefined,
  };
}

/** A closed path does not repeat its first vertex. */
function closeUp(path: VectorPath): VectorPath {
  const [first, last] = [path.vertices[0]!, path.vertices.at(-1)!];
  if (path.vertices.length < 3 || distanceBetween(first, last) > 1e-3) return path;
  return { ...path, vertices: path.vertices.slice(0, -1), closed: true };
}

/** Points along a cubic Bézier curve, from after its start to its end. */
function flatten(controls: readonly Position[]): Position[] {
  const steps = Math.min(MOST_STEPS, 2 + Math.floor(distanceBetween(controls[0]!, controls[3]!) / 2));
  return listOf(steps, (step) => {
    const t = (step + 1) / steps;
    const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t ** 2 * (1 - t), t ** 3];
    const along = (way: number): number => sum(controls.map((point, index) => weights[index]! * point[way]!));
    return [along(0), along(1)];
  });
}

/** The object's subpaths, in points on the upright page. */
export function subpathsOf(pdfium: Pdfium, drawn: PageObject, object: number): VectorPath[] {
  const { api } = pdfium;
  const { handle, toPage } = drawn;
  const transform = chain(matrixOf(pdfium, handle), toPage);
  const paint = paintOf(pdfium, handle, transform);
  if (!paint.fill && !paint.stroke) return [];
  const clip = clipOf(pdfium, drawn);
  const pointAt = (index: number): Position =>
    applyTransform(transform, pointOf(pdfium, api.FPDFPath_GetPathSegment(handle, index)));
  const paths: VectorPath[] = [];
  const count = api.FPDFPath_CountSegments(handle);
  for (let index = 0; index < count; index++) {
    const type = api.FPDFPathSegment_GetType(api.FPDFPath_GetPathSegment(handle, index));
    if (type === MOVE || index === 0) paths.push({ vertices: [], closed: false, object, clip, ...paint });
    const path = paths.at(-1)!;
    if (type === CURVE && path.vertices.length > 0) {
      // A curve is two control points and then its end.
      path.curve ??= [...path.vertices];
      path.curve.push(...flatten([path.vertices.at(-1)!, pointAt(index), pointAt(index + 1), pointAt(index + 2)]));
      index += 2;
    } else path.curve?.push(pointAt(index));
    path.vertices.push(pointAt(index));
    path.closed ||= api.FPDFPathSegment_GetClose(api.FPDFPath_GetPathSegment(handle, index)) !== 0;
  }
  return paths.filter(({ vertices }) => vertices.length > 1).map(closeUp);
}
