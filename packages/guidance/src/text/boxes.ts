import { type PageBox, sum, type TextLine, widthOf } from "@unchart/table";
import { UNSPACED } from "./letters.ts";

function printedWidth(text: string): number {
  return sum([...text].map((character) => (UNSPACED.test(character) ? 2 : 1)));
}

/** The box of part of a line, if the line has one. Its ends are estimated from the characters' widths. */
export function boxesOfPart({ text, page, box }: TextLine, from: number, to: number): PageBox[] {
  if (!box) return [];
  const xAt = (offset: number): number =>
    box.left + (widthOf(box) * printedWidth(text.slice(0, offset))) / printedWidth(text);
  const tenths = (value: number): number => Math.round(value * 10) / 10;
  return [{ page, left: tenths(xAt(from)), top: tenths(box.top), right: tenths(xAt(to)), bottom: tenths(box.bottom) }];
}
