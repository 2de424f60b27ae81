// Some programs set a chart's markers and swatches as characters of a symbol font.
import { centreOf, heightOf, listOf, type Position, type VectorPath, widthOf } from "@unchart/table";
import type { Character } from "./characters.ts";

interface Glyph {
  solid: string;
  hollow: string;
  /** Degrees clockwise from the top, on the way round its box. */
  corners: number[];
}

// The private codes are those of Wingdings.
const GLYPHS: Glyph[] = [
  { solid: "●⚫\uf06c", hollow: "○◯❍⚪\uf06d\uf0a1", corners: listOf(12, (index) => 30 * index) },
  { solid: "■▪◼◾█\uf06e", hollow: "□▫◻◽❏❐❑\uf06f\uf0a8", corners: [45, 135, 225, 315] },
  { solid: "◆♦⬥\uf075", hollow: "◇◊⬦", corners: [0, 90, 180, 270] },
  { solid: "▲▴", hollow: "△▵", corners: [0, 135, 225] },
  { solid: "▼▾", hollow: "▽▿", corners: [45, 180, 315] },
];

function glyphOf({ text }: Character): Glyph | undefined {
  return text < "█" ? undefined : GLYPHS.find(({ solid, hollow }) => (solid + hollow).includes(text));
}

function pathOf(
  { text, box, colour, isOutlined, em }: Character,
  { corners, hollow }: Glyph,
  object: number,
): VectorPath {
  const [x, y] = centreOf(box);
  const isRound = corners.length > 4;
  const vertices = corners.map((degrees): Position => {
    const [dx, dy] = [Math.sin((degrees * Math.PI) / 180), -Math.cos((degrees * Math.PI) / 180)];
    const reach = isRound ? 1 : Math.max(Math.abs(dx), Math.abs(dy));
    return [x + (dx * widthOf(box)) / (2 * reach), y + (dy * heightOf(box)) / (2 * reach)];
  });
  const paint =
    isOutlined || hollow.includes(text) ? { stroke: { colour, width: em / 12, dash: [] } } : { fill: colour };
  return { vertices, closed: true, object, ...paint };
}

/** A symbol is text where a caption quotes it, and where a triangle is a sign or a delta. */
function isQuoted(glyph: Glyph, before?: Character, after?: Character): boolean {
  const isSign = glyph.corners.length === 3 && after && !after.after && /[\p{L}\d]/u.test(after.text);
  return Boolean(isSign) || before?.text === "(" || /[),;]/.test(after?.text ?? "");
}

/** Parts the symbols from the text, as paths whose objects count on from `firstObject`. */
export function withSymbolsDrawn(
  characters: readonly Character[],
  firstObject: number,
): { text: Character[]; symbols: VectorPath[] } {
  const [text, symbols]: [Character[], VectorPath[]] = [[], []];
  for (const [index, character] of characters.entries()) {
    const glyph = glyphOf(character);
    if (!glyph || isQuoted(glyph, characters[index - 1], characters[index + 1])) text.push(character);
    else symbols.push(pathOf(character, glyph, firstObject + symbols.length));
  }
  return { text, symbols };
}
