import { createCanvas, PDFDocument, type SKRSContext2D } from "@napi-rs/canvas";
import type { Raster } from "@unchart/table";
import type { PagePlan } from "./page.ts";
import { Pen } from "./pen.ts";
import { type Truth, zoomed } from "./truth.ts";

/** The page as pixels with an alpha channel, `zoom` to a point, and its truth in those pixels. */
export function renderPixels(
  { width, height, draw }: PagePlan,
  zoom: number,
): Omit<Raster, "rgb"> & { rgba: Buffer; truth: Truth } {
  const canvas = createCanvas(Math.round(width * zoom), Math.round(height * zoom));
  const pen = new Pen(canvas.getContext("2d"), width, height);
  pen.context.scale(zoom, zoom);
  draw(pen);
  return {
    width: canvas.width,
    height: canvas.height,
    rgba: Buffer.from(canvas.data()),
    truth: zoomed(pen.truth, zoom),
  };
}

/** The page as a PDF with a text layer, and its truth in points. */
export function renderPdf({ width, height, draw }: PagePlan): { pdf: Buffer; truth: Truth } {
  const document = new PDFDocument();
  const pen = new Pen(document.beginPage(width, height) as SKRSContext2D, width, height);
  draw(pen);
  document.endPage();
  return { pdf: document.close(), truth: zoomed(pen.truth, 1) };
}
