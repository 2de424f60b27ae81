import { areaOf, type Box, isGarbled, moveWord, type Page, type Raster, sum, type Word } from "@unchart/table";

/** About 200 dpi on A4. */
const LONG_SIDE = 2400;
/** A scan may have a stamp or a page number written over it. */
const LEAST_WORDS_ON_SCAN = 10;

export interface WholePage {
  /** Points for a PDF, else pixels. */
  box: Box;
  raster: Raster;
  /** The text layer, in the page's units. Absent when the text has to be read from the pixels. */
  layer?: Word[] | undefined;
  /** From the pixels of `raster` to the page's units. */
  onPage(word: Word): Word;
}

export function wholePicture(raster: Raster): WholePage {
  return { box: { left: 0, top: 0, right: raster.width, bottom: raster.height }, raster, onPage: (word) => word };
}

function layerOf({ width, height, words, hiddenWords, pictures }: Page): Word[] | undefined {
  const layer = [...words, ...hiddenWords].map(({ text, box, angle, confidence }) => ({
    text,
    box,
    angle,
    confidence,
  }));
  const isScan = sum(pictures.map(({ box }) => areaOf(box))) > 0.5 * width * height;
  const garbled = layer.filter(isGarbled);
  return layer.length >= (isScan ? LEAST_WORDS_ON_SCAN : 1) && garbled.length < 0.2 * layer.length ? layer : undefined;
}

export async function wholePageOf(page: Page): Promise<WholePage> {
  const { width, height } = page;
  const scale = LONG_SIDE / Math.max(width, height);
  const [columns, rows] = [width, height].map((side) => Math.max(1, Math.round(side * scale)));
  return {
    box: { left: 0, top: 0, right: width, bottom: height },
    raster: await page.draw([scale, 0, 0, scale, 0, 0], columns!, rows!),
    layer: layerOf(page),
    onPage: (word) => moveWord(word, [1 / scale, 0, 0, 1 / scale, 0, 0]),
  };
}
