import {
  type Box,
  boxAround,
  chain,
  intersectionOf,
  listOf,
  type Position,
  type Transform,
  transformBox,
} from "@unchart/table";
import { type Pdfium, results } from "./pdfium.ts";

const [PATH, IMAGE, FORM] = [2, 3, 5];

/** A path or an image on a page. */
export interface PageObject {
  handle: number;
  /** In points from the upright page's top left corner. */
  box: Box;
  /** From the space of the page or form that holds the object. */
  toPage: Transform;
  /** What the forms that hold the object are clipped to. */
  clip?: Box | undefined;
}

export interface PageObjects {
  paths: PageObject[];
  images: PageObject[];
}

export function matrixOf(pdfium: Pdfium, handle: number): Transform {
  pdfium.api.FPDFPageObj_GetMatrix(handle, pdfium.scratch);
  return results(pdfium, "HEAPF32", 6) as Transform;
}

function boundsOf(pdfium: Pdfium, handle: number): Box {
  const { api, scratch } = pdfium;
  api.FPDFPageObj_GetBounds(handle, scratch, scratch + 4, scratch + 8, scratch + 12);
  const [left = 0, top = 0, right = 0, bottom = 0] = results(pdfium, "HEAPF32", 4);
  return { left, top, right, bottom };
}

export function pointOf(pdfium: Pdfium, segment: number): Position {
  pdfium.api.FPDFPathSegment_GetPoint(segment, pdfium.scratch, pdfium.scratch + 4);
  return results(pdfium, "HEAPF32", 2) as Position;
}

/** The box, on the page, outside which nothing of the object shows. */
export function clipOf(pdfium: Pdfium, { handle, toPage, clip }: Omit<PageObject, "box">): Box | undefined {
  const { api } = pdfium;
  const own = api.FPDFPageObj_GetClipPath(handle);
  const boxes = listOf(own ? api.FPDFClipPath_CountPaths(own) : 0, (path) => {
    const count = api.FPDFClipPath_CountPathSegments(own, path);
    const points = listOf(count, (index) => pointOf(pdfium, api.FPDFClipPath_GetPathSegment(own, path, index)));
    return transformBox(toPage, boxAround(points));
  });
  return boxes.reduce<Box | undefined>((shown, box) => intersectionOf(shown ?? box, box), clip);
}

/** In the order of drawing, those inside forms included. */
export function objectsOn(pdfium: Pdfium, page: number, upright: Transform): PageObjects {
  const { api } = pdfium;
  const found: PageObjects = { paths: [], images: [] };
  function visit(handle: number, toPage: Transform, clip?: Box): void {
    const type = api.FPDFPageObj_GetType(handle);
    if (type === FORM) {
      const inner = chain(matrixOf(pdfium, handle), toPage);
      const count = api.FPDFFormObj_CountObjects(handle);
      const innerClip = clipOf(pdfium, { handle, toPage, clip });
      for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(handle, index), inner, innerClip);
    } else if (type === PATH || type === IMAGE) {
      const box = transformBox(toPage, boundsOf(pdfium, handle));
      found[type === PATH ? "paths" : "images"].push({ handle, box, toPage, clip });
    }
  }
  const count = api.FPDFPage_CountObjects(page);
  for (let index = 0; index < count; index++) visit(api.FPDFPage_GetObject(page, index), upright);
  return found;
}

export function pixelsOf(pdfium: Pdfium, image: PageObject): number {
  const { api, scratch } = pdfium;
  if (!api.FPDFImageObj_GetImagePixelSize(image.handle, scratch, scratch + 4)) return 0;
  const [width = 0, height = 0] = results(pdfium, "HEAPU32", 2);
  return width * height;
}
