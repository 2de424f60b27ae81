import {
  applyTransform,
  areaOf,
  type Box,
  boxAround,
  centreOf,
  heightOf,
  holds,
  intersectionOf,
  type Transform,
  widthOf,
} from "@unchart/table";
import type { Figure } from "./document.ts";
import type { Page } from "./page.ts";
import { encodePng } from "./raster.ts";
import { moveWord } from "./view.ts";

/** In pixels. */
const LONG_SIDE = { drawn: 1200, most: 2400 };
/** A chart that is a picture may still have a title in the text layer. */
const LEAST_NUMBERS = 3;

/** The figure in a box that a person drew, with whatever text and paths the page has there. */
export async function figureInBox(page: Page, given: Box): Promise<Figure> {
  const box = intersectionOf(given, { left: 0, top: 0, right: page.width, bottom: page.height });
  const side = Math.max(widthOf(box), heightOf(box), 1);
  const words = page.words.filter((word) => holds(box, centreOf(word.box)));
  const isWritten = words.filter(({ text }) => /\d/.test(text)).length >= LEAST_NUMBERS;
  const scales = page.insets.flatMap((inset) =>
    areaOf(intersectionOf(inset.box, box)) > areaOf(box) / 2 ? inset.scale : [],
  );
  const isPicture = !isWritten && scales.length > 0;
  const scale = isPicture ? Math.min(Math.max(...scales), Math.max(1, LONG_SIDE.most / side)) : LONG_SIDE.drawn / side;
  const toFigure: Transform = [scale, 0, 0, scale, -Math.round(box.left * scale), -Math.round(box.top * scale)];
  const [width, height] = [widthOf(box), heightOf(box)].map((length) => Math.max(1, Math.round(length * scale)));
  const raster = await page.draw(toFigure, width!, height!);
  const paths = (isPicture ? [] : page.paths())
    .filter(({ vertices }) => holds(box, centreOf(boxAround(vertices))))
    .map((path) => ({ ...path, vertices: path.vertices.map((vertex) => applyTransform(toFigure, vertex)) }));
  return {
    box,
    wholeImage: false,
    raster,
    words: isWritten ? words.map((word) => moveWord(word, toFigure)) : undefined,
    paths: paths.length > 0 ? paths : undefined,
    encode: () => encodePng(raster),
  };
}
