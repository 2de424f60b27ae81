import { inflateSync } from "node:zlib";
import type { PdfFile } from "./file.ts";
import type { PageObject } from "./objects.ts";
import type { Pdfium } from "./pdfium.ts";

// PDFium draws what it can and reports nothing, so these checks tell a broken page from an empty one.

export function bytesOf({ api, heap }: Pdfium, document: number): Buffer {
  const writer = api.PDFiumExt_OpenFileWriter();
  api.PDFiumExt_SaveAsCopy(document, writer);
  const size = api.PDFiumExt_GetFileWriterSize(writer);
  const buffer = api.malloc(size);
  api.PDFiumExt_GetFileWriterData(writer, buffer, size);
  const bytes = Buffer.from(heap.HEAPU8.subarray(buffer, buffer + size));
  api.free(buffer);
  api.PDFiumExt_CloseFileWriter(writer);
  return bytes;
}

/** The page alone as a PDF with no encryption: the only way to see its streams. */
function exportPage({ pdfium, handle }: PdfFile, index: number): Buffer {
  const { api, heap, scratch } = pdfium;
  const copy = api.FPDF_CreateNewDocument();
  heap.HEAPU32[scratch / 4] = index;
  api.FPDF_ImportPagesByIndex(copy, handle, scratch, 1, 0);
  const bytes = bytesOf(pdfium, copy);
  api.FPDF_CloseDocument(copy);
  return bytes;
}

function inflates(bytes: Buffer): boolean {
  try {
    inflateSync(bytes, { maxOutputLength: 2 ** 24 });
    return true;
  } catch (error) {
    return error instanceof RangeError;
  }
}

/** For a page with nothing on it: true when it should have had something. */
export function hasLostContent(file: PdfFile, index: number): boolean {
  if (!file.pdfium.api.FPDF_DocumentHasValidCrossReferenceTable(file.handle)) return true;
  const bytes = exportPage(file, index);
  const streams = bytes.toString("latin1").matchAll(/\/Filter ?\[?\/FlateDecode\]?\/Length ([1-9]\d*)>>stream\r\n/g);
  return [...streams].some(({ 0: head, 1: length, index: at }) => {
    return !inflates(bytes.subarray(at + head.length, at + head.length + Number(length)));
  });
}

export function decodes({ api }: Pdfium, image: PageObject): boolean {
  const bitmap = api.FPDFImageObj_GetBitmap(image.handle);
  api.FPDFBitmap_Destroy(bitmap);
  return bitmap !== 0;
}
