import { open } from "node:fs/promises";
import type { Document, OpenOptions } from "./document.ts";
import { DocumentError } from "./errors.ts";
import { formatOf, HEAD_BYTES, PICTURE_FORMATS } from "./formats.ts";
import { LIMITS, refusePast } from "./limits.ts";
import { openPdf } from "./pdf/document.ts";
import { openPicture } from "./picture.ts";

async function headOf(path: string): Promise<{ head: Uint8Array; size: number }> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
    return { head: buffer.subarray(0, bytesRead), size: (await file.stat()).size };
  } finally {
    await file.close();
  }
}

/** Opens a PDF or a picture, told apart by content. The file must stay in place until `close`. */
export async function openDocument(path: string, options: OpenOptions = {}): Promise<Document> {
  const { head, size } = await headOf(path);
  if (size === 0) throw new DocumentError("corrupt", "The file is empty");
  const format = await formatOf(head);
  if (!format) throw new DocumentError("unsupported", "The file is not a document or a picture");
  refusePast(LIMITS.bytes, size, `The ${format}`, "bytes");
  if (format === "PDF") return openPdf(path, options);
  if (PICTURE_FORMATS.includes(format)) return openPicture(path, format);
  throw new DocumentError("unsupported", `${format} files are not supported; convert this one to PDF or PNG`);
}
