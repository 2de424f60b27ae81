import { type Box, chain, type Transform, transformBox } from "@unchart/table";
import { type Pdfium, results } from "./pdfium.ts";

const [PATH, IMAGE, FORM] = [2, 3, 5];

/** A path or an image on a page. */
export interface PageObject {
  handle: number;
  /** In points from the upright page's top left corner. */
  box: Box;
  /** From the space of the page or form that holds the object. */
  toPage: Transform;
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

/** In the order of drawing, those inside forms included. */
export function objectsOn(pdfium: Pdfium, page: number, upright: Transform): PageObjects {
  const { api } = pdfium;
  const found: PageObjects = { paths: [], images: [] };
  function visit(handle: number, toPage: Transform): void {
    const type = api.FPDFPageObj_GetType(handle);
    if (type === FORM) {
      const inner = chain(matrixOf(pdfium, handle), toPage);
      const count = api.FPDFFormObj_CountObjects(handle);
      for (let index = 0; index < count; index++) visit(api.FPDFFormObj_GetObject(handle, index), inner);
    } else if (type === PATH || type === IMAGE) {
      const box = transformBox(toPage, boundsOf(pdfium, handle));
      found[type === PATH ? "paths" : "images"].push({ handle, box, toPage });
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
