import { fileTypeFromBuffer } from "file-type";

/** How much of a file `formatOf` wants to see. */
export const HEAD_BYTES = 8192;

/** The pictures that `openDocument` decodes. It also takes "PDF"; a "ZIP" goes to `zipEntries`. */
export const PICTURE_FORMATS: readonly string[] = ["PNG", "JPEG", "WebP", "GIF", "AVIF", "TIFF", "SVG"];

const NAMES: Record<string, string> = {
  apng: "PNG",
  jpg: "JPEG",
  webp: "WebP",
  tif: "TIFF",
  jp2: "JPEG 2000",
  j2c: "JPEG 2000",
  jpx: "JPEG 2000",
  jpm: "JPEG 2000",
  jxl: "JPEG XL",
  jxr: "JPEG XR",
  jls: "JPEG-LS",
  dcm: "DICOM",
  ps: "PostScript",
  cfb: "Office 97-2003",
  gz: "gzip",
  bz2: "bzip2",
};
const DOCUMENTS = /^(?:pdf|eps|rtf|epub|mobi|vsdx|(?:doc|dot|xls|xlt|ppt|pot|pps)[xm]|o[dt][tspg])$/;
const ARCHIVES = /^(?:zip|tar|tar\.gz|rar|7z|xz|zst)$/;

// Formats that file-type does not know, or knows only from more of the file than its head.
const SIGNATURES: [format: string, start: RegExp][] = [
  ["DjVu", /^AT&TFORM/],
  ["JBIG2", /^\x97JB2\r\n/],
  ["Netpbm", /^P[1-6]\s+(?:#.*\s+)*\d+\s+\d+\s/],
  ["EMF", /^.\0{3}.{36} EMF/s],
  ["WMF", /^\xd7\xcd\xc6\x9a/],
  ["TIFF", /^(?:II[*+]\0|MM\0[*+])/],
  ["Office Open XML", /^PK.{28}(?:\[Content_Types\]\.xml|_rels\/|docProps\/|(?:word|xl|ppt)\/(?:_rels\/|\w+\.xml))/s],
  ["ZIP", /^PK/],
];

function isSvg(text: string): boolean {
  const firstTag = /<([a-z][\w:]*)/i.exec(text.replace(/<!--.*?(?:-->|$)/gs, ""))?.[1];
  return /^(?:\xef\xbb\xbf)?\s*</.test(text) && /^(?:\w+:)?svg$/.test(firstTag ?? "");
}

/**
 * Names a document, picture or archive format from a file's first bytes, whether it can be decoded or not.
 * Anything else, such as text, sound or a program, is `undefined`.
 */
export async function formatOf(head: Uint8Array): Promise<string | undefined> {
  const bytes = Buffer.from(head.subarray(0, HEAD_BYTES));
  const text = bytes.toString("latin1");
  // A head may end in the middle of a structure, which makes file-type throw.
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const signed = SIGNATURES.find(([, start]) => start.test(text))?.[0];
  if (!type || type.ext === "xml") {
    if (isSvg(text)) return "SVG";
    if (signed === "ZIP" && text.charCodeAt(2) > 7) return undefined;
    // Readers accept a PDF whose header comes after up to 1 KB of something else.
    return signed ?? (/%PDF-\d\.\d\s*[\r\n]/.test(text.slice(0, 1034)) ? "PDF" : undefined);
  }
  if (type.ext === "zip") return signed;
  // "BM" alone also starts text, such as a table of BMI.
  if (type.ext === "bmp" && !text.slice(0, 18).includes("\0")) return undefined;
  const isIcon = /icon|icns/.test(type.mime);
  const isKnown = (type.mime.startsWith("image/") && !isIcon) || DOCUMENTS.test(type.ext) || ARCHIVES.test(type.ext);
  return NAMES[type.ext] ?? (isKnown ? type.ext.toUpperCase() : undefined);
}
