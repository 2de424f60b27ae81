// What the reading may have missed. Left unmarked, it would teach the network to miss it again.
import type { Scene } from "@unchart/measure";
import { loadOcr } from "@unchart/ocr";
import { type Box, gapBetween, grow, holds, intersectionOf, listOf, shareIn, sum, wholePixels } from "@unchart/table";

/** Of 255, between the lightest and the darkest pixel of a square. */
const INK_CONTRAST = 70;

/** The words that another detector reads where no known box is. */
export async function missedWords({ raster }: Scene, known: readonly Box[]): Promise<Box[]> {
  const ocr = loadOcr();
  const isKnown = (box: Box): boolean => sum(known.map((other) => shareIn(box, other))) > 0.3;
  const missed: Box[] = [];
  for (const region of (await ocr.detect(raster)).filter(({ box }) => !isKnown(box))) {
    const { text, confidence } = await ocr.readRegion(raster, region);
    if (confidence > 0.5 && /[\p{L}\p{N}*]/u.test(text)) missed.push(region.box);
  }
  return missed;
}

/** Where the swatch would be of each text that looks like a legend's, but is in none. */
export function missedSwatches({ words }: Scene): Box[] {
  return words
    .filter(({ roles }) => roles["legend-label"] > 0.2)
    .map(({ box, height }) => ({ ...box, left: box.left - 5 * height, right: box.left }));
}

/** Squares of about a letter's size, outside the plot and its tick marks, with ink that lies in no known box. */
export function strayInk({ raster, plot, textHeight }: Scene, known: readonly Box[]): Box[] {
  const side = Math.ceil(textHeight);
  const explained = [grow(plot, textHeight), ...known.map((box) => grow(box, 0.4 * textHeight))];
  const hasStrayInk = (square: Box): boolean => {
    const near = explained.filter((box) => gapBetween(box, square) < 0);
    let [darkest, lightest] = [255, 0];
    for (let y = square.top; y < square.bottom; y++)
      for (let x = square.left; x < square.right; x++) {
        if (near.some((box) => holds(box, [x, y]))) continue;
        const at = 3 * (y * raster.width + x);
        const shade = Math.min(raster.rgb[at]!, raster.rgb[at + 1]!, raster.rgb[at + 2]!);
        [darkest, lightest] = [Math.min(darkest, shade), Math.max(lightest, shade)];
      }
    return lightest - darkest > INK_CONTRAST;
  };
  // Many pictures have a frame along their edges.
  const inside = grow({ left: 0, top: 0, right: raster.width, bottom: raster.height }, -side / 2);
  return listOf(Math.ceil(raster.height / side), (row) =>
    listOf(Math.ceil(raster.width / side), (column) => {
      const [left, top] = [column * side, row * side];
      return wholePixels(raster, intersectionOf(inside, { left, top, right: left + side, bottom: top + side }));
    }),
  )
    .flat()
    .filter(hasStrayInk);
}
