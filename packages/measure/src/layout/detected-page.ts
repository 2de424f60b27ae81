import { type Glyph, glyphOf, type Line, letterHeightOf, lineOf, type Ocr } from "@unchart/ocr";
import { grow, heightOf, intersectionOf, mean, median, type Raster, type Word, widthOf } from "@unchart/table";
import type { Label, Page } from "./page.ts";
import type { Rule, Rules } from "./rules.ts";

// Larger takes more memory than a process is allowed.
const DETECTOR_SIDE = 736;

/** The page with its text as the detector network sees it: a block for each line, already read. */
export async function detectedPage(page: Page, ocr: Ocr): Promise<Page> {
  const { raster, ink } = page;
  const words = new Map<Glyph, Word>();
  for (const word of await ocr.readPage(raster, DETECTOR_SIDE)) {
    const { left, top, right, bottom } = intersectionOf(
      grow(word.box, -0.1 * Math.min(widthOf(word.box), heightOf(word.box))),
      { left: 0, top: 0, right: raster.width, bottom: raster.height },
    );
    const [xs, ys]: [number[], number[]] = [[], []];
    for (let y = Math.round(top); y < Math.round(bottom); y++) {
      for (let x = Math.round(left); x < Math.round(right); x++) {
        xs.push(x);
        ys.push(y);
      }
    }
    if (xs.length > 0 && word.angle % 90 === 0) words.set(glyphOf(ink, xs, ys, false), word);
  }
  const read = async (line: Line): Promise<Label> => {
    const own = line.glyphs.flatMap((glyph) => words.get(glyph) ?? []);
    return {
      text: own.map(({ text }) => text).join(" "),
      confidence: mean(own.map(({ confidence }) => confidence)) || 0,
      line,
    };
  };
  const lines = [...words].map(([glyph, { angle }]) => lineOf([glyph], Math.abs(angle)));
  return {
    ...page,
    glyphs: [...words.keys()],
    lines,
    letterHeight: median(lines.map(letterHeightOf)) || page.letterHeight,
    read,
  };
}

/** Whether two long lines meet as axes do, away from the picture's border. */
export function hasCorner({ width, height }: Raster, { level, upright }: Rules): boolean {
  const slack = 0.02 * Math.max(width, height);
  const isLong = ({ from, to }: Rule, size: number): boolean => to - from > 0.35 * size;
  const isInner = ({ at }: Rule, size: number): boolean => at > 0.04 * size && at < 0.96 * size;
  return level.some(
    (floor) =>
      isLong(floor, width) &&
      isInner(floor, height) &&
      upright.some(
        (wall) =>
          isLong(wall, height) &&
          isInner(wall, width) &&
          Math.abs(wall.at - floor.from) < slack &&
          Math.abs(wall.to - floor.at) < slack,
      ),
  );
}
