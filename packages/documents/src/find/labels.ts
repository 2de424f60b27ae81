import { type Box, heightOf, median, type Word, widthOf } from "@unchart/table";
import { type Boxed, boxOfAll, groupsOf } from "./groups.ts";
import { type Direction, lengthOf, other, overlapOf } from "./spans.ts";

/** A run of text, or of marks that look like one. */
export interface Label {
  box: Box;
  /** About the height of a digit. */
  size: number;
  /** The way that it reads. */
  direction: Direction;
  /** Present when the label is from the text layer. */
  word?: Word;
}

/** In digit heights. */
export function textLength({ box, size, direction }: Label): number {
  return lengthOf(box, direction) / size;
}

export function labelOf(word: Word): Label {
  const slant = Math.abs(Math.sin((word.angle * Math.PI) / 180));
  const direction = slant > 0.5 ? "down" : "across";
  const isSlanted = slant > 0.1 && slant < 0.99;
  // A slanted word's box says more of its length than of its height.
  const diagonal = Math.hypot(widthOf(word.box), heightOf(word.box));
  const size = isSlanted ? diagonal / (1 + 0.75 * word.text.length) : lengthOf(word.box, other(direction));
  return { box: word.box, size: Math.max(size, 4), direction, word };
}

function follow(a: Box, b: Box, direction: Direction, widestGap: number): boolean {
  const [first, second] = [lengthOf(a, other(direction)), lengthOf(b, other(direction))];
  const [small, large] = [Math.min(first, second), Math.max(first, second)];
  if (overlapOf(a, b, direction) < -widestGap * large) return false;
  // Points, commas and dashes are far smaller than their neighbours; anything else is of a size with them.
  return overlapOf(a, b, other(direction)) >= 0.5 * small && (large < 2.2 * small || small <= 5);
}

function joined(items: readonly Boxed[], direction: Direction, widestGap: number, reach: number): Boxed[][] {
  return groupsOf(items, reach, (a, b) => follow(a.box, b.box, direction, widestGap));
}

function asLabel(glyphs: readonly Boxed[], direction: Direction): Label {
  const box = boxOfAll(glyphs);
  return { box, size: lengthOf(box, other(direction)), direction };
}

/** Joins glyphs into lines; those left standing alone may be text that is turned on its side. */
export function labelsOf(glyphs: readonly Boxed[]): Label[] {
  const words = joined(glyphs, "across", 0.6, 0).map((word) => asLabel(word, "across"));
  const isAlone = ({ box }: Label): boolean => widthOf(box) <= 2.2 * heightOf(box);
  const reach = 2 * (median(words.map(({ size }) => size)) || 0);
  const columns = joined(words.filter(isAlone), "down", 0.45, reach);
  const isTurned = (column: readonly Boxed[]): boolean => column.length > 1;
  const level = [...words.filter((word) => !isAlone(word)), ...columns.filter((column) => !isTurned(column)).flat()];
  return [
    ...joined(level, "across", 0.75, 0).map((line) => asLabel(line, "across")),
    ...columns.filter(isTurned).map((column) => asLabel(column, "down")),
  ];
}

/** A tick mark that stands apart from its axis, or else a 1. */
export function isStroke(box: Box): boolean {
  return Math.min(widthOf(box), heightOf(box)) <= 4;
}
