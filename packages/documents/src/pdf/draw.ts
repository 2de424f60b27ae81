import type { Raster, Transform } from "@unchart/table";
import { DocumentError } from "../errors.ts";
import type { Pdfium } from "./pdfium.ts";

const THREE_BYTES_A_PIXEL = 2;
const RGB_ORDER = 0x10;
const WHITE = 0xffffffff;

/** `toPixels` starts from points on the upright page. */
export function drawPage(pdfium: Pdfium, page: number, toPixels: Transform, width: number, height: number): Raster {
  const { api, heap, scratch } = pdfium;
  const size = width * height * 3;
  const buffer = api.malloc(size) >>> 0;
  const bitmap = buffer && api.FPDFBitmap_CreateEx(width, height, THREE_BYTES_A_PIXEL, buffer, width * 3);
  if (!bitmap) throw new DocumentError("too-large", "The PDF's page needs more memory than there is");
  api.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
  heap.HEAPF32.set([...toPixels, 0, 0, width, height], scratch / 4);
  api.FPDF_RenderPageBitmapWithMatrix(bitmap, page, scratch, scratch + 24, RGB_ORDER);
  const rgb = heap.HEAPU8.slice(buffer, buffer + size);
  api.FPDFBitmap_Destroy(bitmap);
  api.free(buffer);
  return { width, height, rgb };
}
