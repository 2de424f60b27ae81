import { type Line, lineOf } from "@unchart/ocr";
import { heightOf, sum, widthOf } from "@unchart/table";
import type { Scene } from "../scene.ts";
import { type Label, looksLikeText, type Page } from "./page.ts";
import { isUpright } from "./sides.ts";

/** The few longest of these lines that read as sure words. Very long lines would only cost time. */
async function sureSample(page: Page, lines: readonly Line[]): Promise<Label[]> {
  const longest = lines
    .filter(({ extent }) => widthOf(extent) < 15 * heightOf(extent))
    .sort((a, b) => b.glyphs.length - a.glyphs.length);
  const labels: Label[] = [];
  for (const line of longest.slice(0, 4)) labels.push(await page.read(line));
  return labels.filter(({ confidence, text }) => confidence > 0.92 && text.length >= 2);
}

/** The clockwise turn that would set the picture upright, if its first reading suggests that it is not; else 0. */
export async function turnOf(page: Page, { axes }: Scene): Promise<number> {
  const words = page.lines.filter((line) => line.glyphs.length >= 2 && looksLikeText(page, line));
  const [level, upright] = [0, 90].map((angle) => words.filter((line) => line.angle === angle)) as [Line[], Line[]];
  const isMostlyUpright = upright.length >= 4 && level.length <= 0.5 * upright.length;
  const scaled = Object.values(axes).filter(({ scale, isDoubtful }) => scale && !isDoubtful);
  const hasLevelScale = scaled.some(
    ({ side, ticks }) => isUpright(side) && ticks.some(({ box }) => widthOf(box) > 1.2 * heightOf(box)),
  );
  if (axes.bottom && (hasLevelScale || (scaled.length > 0 && !isMostlyUpright))) return 0;
  const sure = await sureSample(page, level);
  if (sure.length >= (isMostlyUpright ? 2 : 3)) return 0;
  if (isMostlyUpright) return 90 * Math.sign(sum((await sureSample(page, upright)).map(({ line }) => line.angle)));
  const flipped = await sureSample(
    page,
    level.map(({ glyphs }) => lineOf(glyphs, 180)),
  );
  return flipped.length >= sure.length + 2 ? 180 : 0;
}
