import { type Box, centreOf, heightOf, widthOf } from "@unchart/table";
import type { Character } from "./decode.ts";
import { extentOf } from "./glyphs.ts";
import { type Line, letterHeightOf } from "./lines.ts";

/** Whether a glyph is a dash beside this letter: flat, and about half-way up it. */
export function isDash(mark: Box, letter: Box): boolean {
  const level = (centreOf(mark)[1] - letter.top) / heightOf(letter);
  const isFlat = heightOf(mark) <= 0.4 * heightOf(letter) && widthOf(mark) >= Math.max(2, 1.2 * heightOf(mark));
  return isFlat && level > 0.28 && level < 0.8;
}

function isPoint(mark: Box, letter: Box): boolean {
  return (
    Math.max(widthOf(mark), heightOf(mark)) <= 0.3 * heightOf(letter) &&
    Math.abs(mark.bottom - letter.bottom) <= 0.1 * heightOf(letter) + 0.5
  );
}

/** Puts back a dash or a decimal point that stands between two digits in the ink but not in what was read. */
export function restorePunctuation(characters: Character[], line: Line, shareOf: (place: number) => number): void {
  const extents = line.glyphs.map((glyph) => extentOf(glyph, line.angle));
  const height = letterHeightOf(line);
  extents.forEach((mark, i) => {
    const [before, after] = [extents[i - 1], extents[i + 1]];
    if (!before || !after || Math.min(heightOf(before), heightOf(after)) < 0.85 * height) return;
    if (mark.left < before.right - 0.5 || mark.right > after.left + 0.5) return;
    const text = isDash(mark, after) ? "-" : isPoint(mark, after) ? "." : undefined;
    const at = shareOf(centreOf(mark)[0]);
    const next = characters.findIndex((character) => character.at > at);
    const around = characters.slice(Math.max(0, next - 2), next + 2).map((character) => character.text);
    if (text && next > 0 && /^\d+$/.test(around.join("")))
      characters.splice(next, 0, { text, at, probability: 0.8, space: 0 });
  });
}
