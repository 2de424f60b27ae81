import { applyTransform, type Colour, chain, type Position, type VectorPath } from "@unchart/table";
import { matrixOf, type PageObject } from "./objects.ts";
import { type Pdfium, results } from "./pdfium.ts";

const [CURVE, MOVE] = [1, 2];
const MOST_DASHES = 12;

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

function penOf(pdfium: Pdfium, handle: number): string {
  const { api, scratch } = pdfium;
  const dashes = Math.min(MOST_DASHES, api.FPDFPageObj_GetDashCount(handle));
  api.FPDFPageObj_GetStrokeWidth(handle, scratch);
  const hasDashes = dashes > 0 && api.FPDFPageObj_GetDashArray(handle, scratch + 4, MOST_DASHES);
  return results(pdfium, "HEAPF32", hasDashes ? 1 + dashes : 1)
    .map((length) => length.toPrecision(2))
    .join(" ");
}

function paintOf(pdfium: Pdfium, handle: number): Pick<VectorPath, "fill" | "stroke" | "pen"> {
  pdfium.api.FPDFPath_GetDrawMode(handle, pdfium.scratch, pdfium.scratch + 4);
  const [filled, stroked] = results(pdfium, "HEAPU32", 2);
  return {
    fill: filled ? colourOf(pdfium, handle, "Fill") : undefined,
    stroke: stroked ? colourOf(pdfium, handle, "Stroke") : undefined,
    pen: stroked ? penOf(pdfium, handle) : undefined,
  };
}

/** A closed path does not repeat its first vertex. */
function closeUp(path: VectorPath): VectorPath {
  const [first, last] = [path.vertices[0]!, path.vertices.at(-1)!];
  if (path.vertices.length < 3 || first[0] !== last[0] || first[1] !== last[1]) return path;
  return { ...path, vertices: path.vertices.slice(0, -1), closed: true };
}

/** The object's subpaths, in points on the upright page. */
export function subpathsOf(pdfium: Pdfium, { handle, toPage }: PageObject): VectorPath[] {
  const { api, scratch } = pdfium;
  const paint = paintOf(pdfium, handle);
  if (!paint.fill && !paint.stroke) return [];
  const transform = chain(matrixOf(pdfium, handle), toPage);
  const paths: VectorPath[] = [];
  const count = api.FPDFPath_CountSegments(handle);
  for (let index = 0; index < count; index++) {
    const type = api.FPDFPathSegment_GetType(api.FPDFPath_GetPathSegment(handle, index));
    if (type === MOVE || index === 0) paths.push({ vertices: [], closed: false, curved: false, ...paint });
    // A curve is two control points and then its end.
    if (type === CURVE) index += 2;
    const segment = api.FPDFPath_GetPathSegment(handle, index);
    const path = paths.at(-1)!;
    api.FPDFPathSegment_GetPoint(segment, scratch, scratch + 4);
    path.vertices.push(applyTransform(transform, results(pdfium, "HEAPF32", 2) as Position));
    path.curved ||= type === CURVE;
    path.closed ||= api.FPDFPathSegment_GetClose(segment) !== 0;
  }
  return paths.filter(({ vertices }) => vertices.length > 1).map(closeUp);
}
