import type { Raster, Word } from "@unchart/table";
import { detectRegions, inReadingOrder, type Region, readRegion } from "./detect.ts";
import type { Ink } from "./ink.ts";
import type { Line } from "./lines.ts";
import { readLine } from "./read-line.ts";
import type { ReadOptions } from "./read-slowly.ts";
import type { Text } from "./spelling.ts";

export interface Ocr {
  /** Reads one of the lines that `findLines` found. The cheap way, and the better one for a chart's short labels. */
  readLine(ink: Ink, line: Line, options?: ReadOptions): Promise<Text>;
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
    readLine,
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
