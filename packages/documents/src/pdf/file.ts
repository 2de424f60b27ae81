import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { DocumentError } from "../errors.ts";
import type { Pdfium } from "./pdfium.ts";

const WRONG_PASSWORD = 4;
const UNKNOWN_ENCRYPTION = 5;

/** A PDF that PDFium reads from disk as it needs it. */
export interface PdfFile {
  pdfium: Pdfium;
  handle: number;
  /** PDFium keeps most of what it has read until the file is closed. */
  bytesRead: number;
  close(): void;
}

function loadError(code: number, password: string | undefined): DocumentError {
  if (code === UNKNOWN_ENCRYPTION) return new DocumentError("locked", "The PDF is locked by a certificate or by DRM");
  if (code !== WRONG_PASSWORD) return new DocumentError("corrupt", "The PDF is corrupt: its structure cannot be read");
  return new DocumentError(
    "locked",
    `The PDF is locked and ${password ? "the password is wrong" : "needs a password"}`,
  );
}

export function openPdfFile(pdfium: Pdfium, path: string, password: string | undefined): PdfFile {
  const { api, runtime, heap } = pdfium;
  const descriptor = openSync(path, "r");
  const read = runtime.addFunction((_: number, position: number, target: number, size: number): number => {
    file.bytesRead += size;
    return Number(readSync(descriptor, heap.HEAPU8, target >>> 0, size, position >>> 0) === size);
  }, "iiiii");
  const secret = Buffer.from(`${password ?? ""}\0`);
  // An FPDF_FILEACCESS of three words, then the password.
  const access = api.malloc(12 + secret.length);
  heap.HEAPU32.set([fstatSync(descriptor).size, read, 0], access / 4);
  heap.HEAPU8.set(secret, access + 12);
  const file: PdfFile = {
    pdfium,
    handle: 0,
    bytesRead: 0,
    close(): void {
      closeSync(descriptor);
      api.FPDF_CloseDocument(file.handle);
      api.free(access);
      runtime.removeFunction(read);
    },
  };
  // One password is given for a whole archive, in which most files open without it.
  file.handle = api.FPDF_LoadCustomDocument(access, access + 12) || api.FPDF_LoadCustomDocument(access, 0);
  if (file.handle) return file;
  const error = loadError(api.FPDF_GetLastError(), password);
  file.close();
  throw error;
}
