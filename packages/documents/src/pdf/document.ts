import { areaOf, invert, type Page, type Position, type Transform, type VectorPath } from "@unchart/table";
import type { Document, OpenOptions, OpenPage } from "../document.ts";
import { asCorrupt, DocumentError } from "../errors.ts";
import { LIMITS, refusePast } from "../limits.ts";
import { wholePageOf } from "../whole-page.ts";
import { charactersOn } from "./characters.ts";
import { decodes, hasLostContent } from "./damage.ts";
import { drawPage } from "./draw.ts";
import { openPdfFile, type PdfFile } from "./file.ts";
import { objectsOn, type PageObject, pixelsOf } from "./objects.ts";
import { subpathsOf } from "./paths.ts";
import { discardPdfium, loadPdfium, type Pdfium, results } from "./pdfium.ts";
import { mayHoldChart } from "./screen.ts";
import { withSymbolsDrawn } from "./symbols.ts";
import { wordsOf } from "./words.ts";

/** Opening the file afresh after this much keeps memory flat however long it is. */
const REOPEN_AFTER = { pages: 100, bytes: 16 * 2 ** 20 };
/** In square points. Logos and icons are smaller. */
const LARGE_IMAGE = 100 * 100;

/** From the page's own space to points from its top left corner, with its rotation and crop applied. */
function uprightOf(pdfium: Pdfium, page: number, width: number, height: number): Transform {
  const { api, scratch } = pdfium;
  const corner = (x: number, y: number): Position => {
    api.FPDF_DeviceToPage(page, 0, 0, 1, 1, 0, x, y, scratch, scratch + 8);
    return results(pdfium, "HEAPF64", 2) as Position;
  };
  const [[x, y], across, down] = [corner(0, 0), corner(1, 0), corner(0, 1)];
  return invert([
    (across[0] - x) / width,
    (across[1] - y) / width,
    (down[0] - x) / height,
    (down[1] - y) / height,
    x,
    y,
  ]);
}

/** True when an image is drawn as nothing because its data is broken. */
function isLost(pdfium: Pdfium, page: number, image: PageObject): boolean {
  const { left, top } = image.box;
  const scale = 32 / Math.sqrt(areaOf(image.box));
  const { rgb } = drawPage(pdfium, page, [scale, 0, 0, scale, -left * scale, -top * scale], 32, 32);
  return rgb.every((value) => value === rgb[0]) && !decodes(pdfium, image);
}

type ReadPage<T> = (pdfium: Pdfium, handle: number, subject: string) => Promise<T>;

function opened(pdfium: Pdfium, handle: number, subject: string): OpenPage {
  const [width, height] = [pdfium.api.FPDF_GetPageWidthF(handle), pdfium.api.FPDF_GetPageHeightF(handle)];
  const upright = uprightOf(pdfium, handle, width, height);
  const objects = objectsOn(pdfium, handle, upright);
  let subpaths: VectorPath[] | undefined;
  const paths = (): VectorPath[] => {
    subpaths ??= objects.paths.flatMap((path, index) => subpathsOf(pdfium, path, index));
    return subpaths;
  };
  const page = (): Page => {
    const pictures = objects.images.map((image) => {
      const pixels = pixelsOf(pdfium, image);
      refusePast(LIMITS.pixels, pixels, `An image on ${subject}`, "pixels");
      return { box: image.box, scale: Math.sqrt(pixels / areaOf(image.box)) };
    });
    const characters = charactersOn(pdfium, handle, upright);
    const { text, symbols } = withSymbolsDrawn(
      characters.filter(({ hidden }) => !hidden),
      objects.paths.length,
    );
    return {
      width,
      height,
      words: wordsOf(text),
      hiddenWords: wordsOf(characters.filter(({ hidden }) => hidden)),
      pictures,
      paths: () => paths().concat(symbols),
      draw: async (toPixels, columns, rows) => drawPage(pdfium, handle, toPixels, columns, rows),
    };
  };
  const imageBoxes = objects.images.map(({ box }) => box);
  const checkPictures = (): void => {
    if (objects.images.some((image) => areaOf(image.box) >= LARGE_IMAGE && isLost(pdfium, handle, image)))
      throw new DocumentError("corrupt", `An image on ${subject} is corrupt`);
  };
  return { page, mayHoldChart: () => mayHoldChart(height, imageBoxes, paths), checkPictures };
}

async function withPage<T>(file: PdfFile, number: number, read: ReadPage<T>): Promise<T> {
  const { api } = file.pdfium;
  const subject = `page ${number} of the PDF`;
  const handle = api.FPDF_LoadPage(file.handle, number - 1);
  try {
    if (!handle || (api.FPDFPage_CountObjects(handle) === 0 && hasLostContent(file, number - 1))) {
      throw new DocumentError("corrupt", `The content of ${subject} is missing or corrupt`);
    }
    return await read(file.pdfium, handle, subject);
  } finally {
    api.FPDF_ClosePage(handle);
  }
}

export async function openPdf(path: string, { password }: OpenOptions): Promise<Document> {
  const open = async (): Promise<PdfFile> => openPdfFile(await loadPdfium(), path, password);
  let file: PdfFile | undefined = await open();
  let pagesRead = 0;
  const pages = file.pdfium.api.FPDF_GetPageCount(file.handle);
  const close = (): void => {
    const closing = file;
    [file, pagesRead] = [undefined, 0];
    closing?.close();
  };
  if (pages < 1 || pages > LIMITS.pages) close();
  if (pages < 1) throw new DocumentError("corrupt", "The PDF is corrupt: it has no pages");
  refusePast(LIMITS.pages, pages, "The PDF", "pages");

  async function readPage<T>(page: number, read: ReadPage<T>): Promise<T> {
    try {
      if (file && (pagesRead++ >= REOPEN_AFTER.pages || file.bytesRead > REOPEN_AFTER.bytes)) close();
      file ??= await open();
      return await withPage(file, page, read);
    } catch (error) {
      if (!(error instanceof Error) || error.name !== "RuntimeError") throw error;
      discardPdfium();
      close();
      throw asCorrupt(`Page ${page} of the PDF`, error);
    }
  }

  // A page may reopen the file, so pages take turns.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(page: number, read: ReadPage<T>): Promise<T> => {
    const result = queue.then(() => readPage(page, read));
    queue = result.then(Boolean, Boolean);
    return result;
  };
  return {
    format: "PDF",
    pages,
    withPage: (page, use) => inTurn(page, (...handles) => use(opened(...handles))),
    wholePage: (page) => inTurn(page, (...handles) => wholePageOf(opened(...handles).page())),
    close,
  };
}
