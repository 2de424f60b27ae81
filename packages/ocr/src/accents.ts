import { centreOf, heightOf, unionOf, widthOf } from "@unchart/table";
import type { Character } from "./decode.ts";
import { extentOf, type Glyph } from "./glyphs.ts";
import { type Line, letterHeightOf, lineOf } from "./lines.ts";

/** A mark above a letter. The recogniser knows few accented letters, so marks are told by shape and put back afterwards. */
export interface Accent {
  /** The combining character. */
  mark: string;
  glyphs: Glyph[];
  /** The middle of its letter, along the line. */
  at: number;
}

const [GRAVE, ACUTE, CIRCUMFLEX, TILDE, DIAERESIS] = ["\u0300", "\u0301", "\u0302", "\u0303", "\u0308"];

/** The direction in which these glyphs' ink is longest, in (-90, 90], and how much longer it is than wide. */
function mainAxis(glyphs: readonly Glyph[]): { angle: number; stretch: number } {
  let [n, x, y, xx, yy, xy] = [0, 0, 0, 0, 0, 0];
  for (const { xs, ys } of glyphs) {
    for (let i = 0; i < xs.length; i++) {
      n++;
      x += xs[i]!;
      y += ys[i]!;
      xx += xs[i]! ** 2;
      yy += ys[i]! ** 2;
      xy += xs[i]! * ys[i]!;
    }
  }
  const [varX, varY, covariance] = [xx / n - (x / n) ** 2, yy / n - (y / n) ** 2, xy / n - (x * y) / n ** 2];
  const spread = Math.hypot(varX - varY, 2 * covariance);
  const stretch = Math.sqrt((varX + varY + spread) / Math.max(varX + varY - spread, 0.2));
  return { angle: (-90 * Math.atan2(2 * covariance, varX - varY)) / Math.PI, stretch };
}

/** The side of the largest square that fits inside a glyph. */
function thicknessOf({ xs, ys, box }: Glyph): number {
  const stride = widthOf(box) + 1;
  const squares = new Uint16Array(stride * (heightOf(box) + 1));
  for (let i = 0; i < xs.length; i++) squares[(ys[i]! - box.top + 1) * stride + xs[i]! - box.left + 1] = 1;
  let largest = 1;
  for (let at = stride + 1; at < squares.length; at++) {
    if (squares[at] === 0) continue;
    squares[at] = 1 + Math.min(squares[at - 1]!, squares[at - stride]!, squares[at - stride - 1]!);
    largest = Math.max(largest, squares[at]!);
  }
  return largest;
}

function markOf(glyphs: Glyph[], angle: number, letterWidth: number): string | undefined {
  if (glyphs.length === 2) return DIAERESIS;
  const { extent } = lineOf(glyphs, angle);
  const lean = ((mainAxis(glyphs).angle - angle + 450) % 180) - 90;
  if (Math.max(widthOf(extent), heightOf(extent)) < 2) return undefined;
  if (Math.abs(lean) > 20 && Math.abs(lean) < 80) return lean > 0 ? ACUTE : GRAVE;
  if (widthOf(extent) < 0.5 * letterWidth) return undefined;
  return heightOf(extent) === 1 ? DIAERESIS : widthOf(extent) > 2 * heightOf(extent) ? TILDE : CIRCUMFLEX;
}

/** The marks over round letters. The dot of an "i" is not one, as its letter is narrow. */
export function accentsOf(line: Line): Accent[] {
  const placed = line.glyphs.map((glyph) => ({ glyph, extent: extentOf(glyph, line.angle) }));
  const height = letterHeightOf(line);
  return placed.flatMap(({ glyph, extent: letter }) => {
    const [width, tall] = [widthOf(letter), heightOf(letter)];
    if (tall < Math.max(5, 0.55 * height) || width < 0.72 * tall || width > 1.3 * tall) return [];
    if (glyph.xs.length < 2.2 * tall * Math.max(1, thicknessOf(glyph) - 1)) return [];
    const above = placed.filter(
      ({ extent }) =>
        extent.bottom <= letter.top + 0.5 &&
        heightOf(extent) <= 0.5 * tall &&
        extent.left >= letter.left - 0.5 &&
        extent.right <= letter.right + 1,
    );
    const isCentred =
      Math.abs(centreOf(unionOf(above.map(({ extent }) => extent)))[0] - centreOf(letter)[0]) <= 0.22 * width;
    const glyphs = above.map((one) => one.glyph);
    const mark = isCentred && glyphs.length <= 2 ? markOf(glyphs, line.angle, width) : undefined;
    return mark ? { mark, glyphs, at: centreOf(letter)[0] } : [];
  });
}

/** Puts a mark on the character nearest to `at`, a share of the crop's width, if they make a letter together. */
export function applyAccent(characters: Character[], mark: string, at: number): void {
  const [nearest] = [...characters].sort((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at));
  if (!nearest) return;
  const letter = `${nearest.text.replace(/^[06]$/, "o")}${mark}`.normalize();
  // An "i" with serifs is wide enough to pass for a round letter, and its dot for an accent.
  if (nearest.text !== "i" && /^[À-ÿćńśź]$/.test(letter)) nearest.text = letter;
}
