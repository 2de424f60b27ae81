import type { WholePage } from "@unchart/documents";
import { joinWords } from "@unchart/guidance";
import { inReadingOrder, type Ocr } from "@unchart/ocr";
import type { TextLine, Word } from "@unchart/table";
import { fitForModel } from "./model-image.ts";
import type { PageText, TextRequest } from "./protocol.ts";

/** Small print on a whole page needs more than a chart's labels do. */
const DETECTOR_SIDE = 1600;

function ordered(words: readonly Word[], page: number): TextLine[] {
  return inReadingOrder(words).map(({ text, box }) => ({ text, page, box }));
}

function orderedIfPlaced(lines: TextLine[], page: number): TextLine[] {
  const words = lines.flatMap(({ text, box }) => (box ? { text, box, angle: 0, confidence: 1 } : []));
  return words.length === lines.length ? joinWords(ordered(words, page)) : lines;
}

/** A page's lines: the caller's own, else its text layer, else what OCR reads. */
export async function textOfPage(
  whole: WholePage,
  { page, given, pictured }: TextRequest,
  ocr: Ocr,
): Promise<PageText> {
  const { box, raster, layer, onPage } = whole;
  const words = given ? [] : (layer ?? (await ocr.readPage(raster, DETECTOR_SIDE)).map(onPage));
  return {
    box,
    lines: given ? orderedIfPlaced(given, page) : ordered(words, page),
    byOcr: !given && !layer,
    picture: pictured ? await fitForModel(raster) : undefined,
  };
}
