// Minus signs and powers, told from the shapes of the ink. An axis that lost them would still fit its scale.
import { heightOf } from "@unchart/table";
import { extentOf } from "./glyphs.ts";
import { type Line, lineOf } from "./lines.ts";
import { isDash } from "./punctuation.ts";

/** A network may drop a leading minus and be sure of itself, so the dash is found by its shape. */
export function startsWithDash({ glyphs, angle }: Line): boolean {
  const [dash, next, third] = glyphs.slice(0, 3).map((glyph) => extentOf(glyph, angle));
  if (!dash || !next) return false;
  const letter = third && heightOf(third) > 2 * heightOf(next) ? third : next;
  return isDash(dash, letter) && dash.right <= next.left + 1;
}

/** Where the glyphs start that are raised above the rest up to the line's end, or 0. */
export function raisedFrom({ glyphs, angle }: Line): number {
  const extents = glyphs.map((glyph) => extentOf(glyph, angle));
  for (let start = Math.max(1, extents.length - 3); start < extents.length; start++) {
    const [base, raised] = [extents[start - 1]!, extents.slice(start)];
    const isRaised = raised.every(({ bottom }) => bottom <= base.bottom - 0.27 * heightOf(base));
    const last = raised.at(-1)!;
    if (isRaised && heightOf(last) >= 0.45 * heightOf(base) && last.top <= base.top + 0.5) return start;
  }
  return 0;
}

/** Whether a number's text lacks a minus or a power that its ink shows. */
export function lacksSign(line: Line, text: string): boolean {
  if (/^\.?\d/.test(text) && startsWithDash(line)) return true;
  const start = /10\^?-?\d{1,2}$/.test(text) ? raisedFrom(line) : 0;
  return start > 0 && !text.includes(startsWithDash(lineOf(line.glyphs.slice(start), line.angle)) ? "^-" : "^");
}
