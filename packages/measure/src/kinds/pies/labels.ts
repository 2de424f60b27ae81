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
const LEADING_SHARE = /^(\d+(?:[.,]\d+)? ?%) (.+)$/;
const WORST_COST = 3;

function labelOf({ text, box }: Pick<Word, "text" | "box">): Label {
  const bare = text.replace(/^[\s\-–—_~.·]+|[\s\-–—_~]+$/g, "");
  const [, first, rest] = LEADING_SHARE.exec(bare) ?? [];
  const [, name = bare, printed] = TRAILING_VALUE.exec(bare) ?? [];
  return first && !printed ? { name: rest, printed: first, box } : { name: name || undefined, printed, box };
}

/** Joins the lines of each name, and then each name with the value that stands closest to it. */
function labelsOf(words: readonly Word[], isInside: (box: Box) => boolean): Label[] {
  const inOrder = words.toSorted((a, b) =>
    Math.abs(a.box.top - b.box.top) < heightOf(a.box) / 2 ? a.box.left - b.box.left : a.box.top - b.box.top,
  );
  const gapOf = (a: Box, b: Box): number => (isInside(a) === isInside(b) ? gapBetween(a, b) : Infinity);
  const height = Math.min(...words.filter(({ text }) => /\p{L}/u.test(text)).map(({ box }) => heightOf(box)));
  const labels: Label[] = [];
  for (const label of inOrder.map(labelOf)) {
    const before =
      label.name && labels.find(({ name, printed, box }) => name && !printed && gapOf(box, label.box) < 0.75 * height);
    if (before)
      Object.assign(before, label, { name: `${before.name} ${label.name}`, box: unionOf([before.box, label.box]) });
    else labels.push(label);
  }
  const [names, values] = [labels.filter(({ printed }) => !printed), labels.filter(({ name }) => !name)];
  const chosen = assign(
    names.map((name) => values.map(({ box }) => gapOf(name.box, box) / heightOf(box))),
    1,
  );
  const paired = names.map((name, index) => {
    const value = values[chosen[index]!];
    return value ? { ...name, printed: value.printed, box: unionOf([name.box, value.box]) } : name;
  });
  return [
    ...labels.filter(({ name, printed }) => name && printed),
    ...paired,
    ...values.filter((_, index) => !chosen.includes(index)),
  ];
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
    words.filter(({ box }) => away(nearest(box)) < 2.6),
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
      Math.max(0, away(anchor) - 1.3) * (misfitOf(printed, slice) < 1 ? 0.3 : 1) +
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
