import {
  type Box,
  centreOf,
  gapBetween,
  heightOf,
  type Position,
  parseNumber,
  unionOf,
  type Word,
} from "@unchart/table";
import { assign } from "../../assign.ts";
import { type Disc, turnOf } from "./disc.ts";
import type { Slice } from "./slices.ts";

/** What is written on or beside a slice. */
export interface Caption {
  name?: string;
  printed?: string;
}

interface Label extends Caption {
  box: Box;
}

const TRAILING_VALUE = /^(.*?)[\s:,;(]*(\p{Sc}?\d+(?:[.,]\d+)* ?%|(?<![\p{L}\d-])\p{Sc}?\d+(?:[.,]\d+)*)\)?$/u;
const WORST_COST = 3;

/** Joins the words of a line, and a line that has no value yet with the one below. */
function labelsOf(words: readonly Word[], isInside: (box: Box) => boolean): Label[] {
  const blocks: Word[][] = [];
  for (const word of words.toSorted((a, b) =>
    Math.abs(a.box.top - b.box.top) < heightOf(a.box) / 2 ? a.box.left - b.box.left : a.box.top - b.box.top,
  )) {
    const block = blocks.find((each) => {
      const last = each.at(-1)!;
      const isBeside = Math.abs(centreOf(last.box)[1] - centreOf(word.box)[1]) < heightOf(word.box) / 2;
      const isNear =
        gapBetween(unionOf(each.map(({ box }) => box)), word.box) < heightOf(word.box) * (isBeside ? 1 : 0.6);
      return isNear && !/%\)?$/.test(last.text) && isInside(last.box) === isInside(word.box);
    });
    if (block) block.push(word);
    else blocks.push([word]);
  }
  return blocks.map((block) => {
    const text = block
      .map((word) => word.text)
      .join(" ")

      .replace(/^[\s\-–—_~.]+|[\s\-–—_~]+$/g, "");
    const [, name = text, printed] = TRAILING_VALUE.exec(text) ?? [];
    return { name: name || undefined, printed, box: unionOf(block.map(({ box }) => box)) };
  });
}

/** Gives each slice the name and the value that lie nearest to it; a percentage must also suit its size. */
export function captionsOf(words: readonly Word[], { centre, radius }: Disc, slices: readonly Slice[]): Caption[] {
  const nearest = ({ left, top, right, bottom }: Box): Position => [
    Math.min(right, Math.max(left, centre[0])),
    (top + bottom) / 2,
  ];
  const away = ([x, y]: Position): number => Math.hypot(x - centre[0], y - centre[1]) / radius;
  const isInside = (box: Box): boolean => away(centreOf(box)) < 1;
  const labels = labelsOf(
    words.filter(({ box }) => away(nearest(box)) < 1.8),
    isInside,
  );
  const costOf = (slice: Slice, { box, printed }: Label): number => {
    const { from, to } = slice;
    const anchor = isInside(box) ? centreOf(box) : nearest(box);
    const turn = Math.abs(((turnOf(centre, anchor) - (from + to) / 2 + 2.5) % 1) - 0.5);

    const outside = Math.max(0, turn - (to - from) / 2);
    return (
      3 * turn +
      5 * outside +
      50 * outside ** 2 +
      Math.max(0, away(anchor) - 1.3) +
      Math.min(1.2, misfitOf(printed, slice))
    );
  };
  const pick = (among: Label[]): (Label | undefined)[] =>
    assign(
      slices.map((slice) => among.map((label) => costOf(slice, label))),
      WORST_COST,
    ).map((index) => among[index]);
  const [names, values] = [pick(labels.filter(({ name }) => name)), pick(labels.filter(({ name }) => !name))];
  return slices.map((slice, index) =>
    mended({ name: names[index]?.name, printed: names[index]?.printed ?? values[index]?.printed }, slice),
  );
}

/** OCR may put a space inside a number, which leaves its first digits in the name. */
function mended(caption: Caption, slice: Slice): Caption {
  const [, name, digits] = /^(.*?) ?(\d[\d.,]*)$/.exec(caption.name ?? "") ?? [];
  const printed = `${digits}${caption.printed}`;
  return digits && misfitOf(printed, slice) < Math.min(1, misfitOf(caption.printed, slice))
    ? { name, printed }
    : caption;
}

/** In percentage points; 1 where no percentage is printed. */
function misfitOf(printed: string | undefined, { from, to }: Slice): number {
  return printed?.endsWith("%") ? Math.abs((parseNumber(printed) ?? 0) - 100 * (to - from)) : 1;
}
