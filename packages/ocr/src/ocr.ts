import type { Raster, Word } from "@unchart/table";
import { detectRegions, inReadingOrder, type Region, readRegion } from "./detect.ts";

export interface Ocr {
  /** Where the detector network sees text. It looks at the picture scaled to `longSide`, which sets its time and memory. */
  detect(raster: Raster, longSide?: number): Promise<Region[]>;
  readRegion(raster: Raster, region: Region): Promise<Word>;
  /** All the text that the detector sees, a line to a word, in reading order. For pages, receipts and photographs. */
  readPage(raster: Raster, longSide?: number): Promise<Word[]>;
}

const USUAL_LONG_SIDE = 960;
const LEAST_CONFIDENCE = 0.5;

/** Costs nothing until something is read. */
export function loadOcr(): Ocr {
  const ocr: Ocr = {
    detect: (raster, longSide = USUAL_LONG_SIDE) => detectRegions(raster, longSide),
    readRegion,
    async readPage(raster, longSide) {
      const words: Word[] = [];
      for (const region of await ocr.detect(raster, longSide)) words.push(await ocr.readRegion(raster, region));
      return inReadingOrder(words.filter(({ confidence }) => confidence >= LEAST_CONFIDENCE));
    },
  };
  return ocr;
}
