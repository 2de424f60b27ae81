// The table of studies that a forest plot stands in.
import { gapX, leastBy } from "@unchart/table";
import type { Plot, Text } from "../perceive/elements.ts";
import { overlapOf, spanOf } from "../spans.ts";

/** In heights of the text: a longer line is running text. */
const LONGEST_CELL = 45;

function hasInterval({ text }: Text): boolean {
  return /\d ?(?:[;–—-]|to|,(?!\d{3}\b)|\. ) ?[-−–]?[\d.·]+ ?[)\]]/.test(text);
}

function isAbreastOf({ centre, height, angle }: Pick<Text, "centre" | "height" | "angle">, { box }: Plot): boolean {
  return angle === 0 && centre[1] > box.top - 1.5 * height && centre[1] < box.bottom + height;
}

/** The text in a plot's rows, from the studies' names to the last column of numbers. Nothing if it is no forest plot. */
export function tableBeside(plot: Plot, plots: readonly Plot[], texts: readonly Text[]): Text[] {
  const abreast = texts.filter((text) => isAbreastOf(text, plot) && text.text !== "");
  const rivals = plots.filter(({ box }) => overlapOf(spanOf(box, true), spanOf(plot.box, true)) > 0);
  const ownerOf = (text: Text): Plot | undefined => leastBy(rivals, ({ box }) => gapX(box, text.box));
  const intervals = abreast.filter(hasInterval);
  const own = intervals.filter((text) => ownerOf(text) === plot && gapX(text.box, plot.box) < 25 * text.height);
  if (plot.look !== "forest" && own.length < 3) return [];
  const isProse = ({ length, height }: Text): boolean => length > LONGEST_CELL * height;
  const prose = abreast.filter(isProse);
  const walls = [
    ...rivals,
    ...intervals.filter((text) => ownerOf(text) !== plot),
    ...(prose.length > 0.3 * own.length + 3 ? prose : []),
  ];
  const left = Math.max(...walls.map(({ box }) => (box.right < plot.box.left ? box.right : -Infinity)));
  const right = Math.max(plot.box.right, ...own.map(({ box }) => box.right));
  return abreast.filter((text) => text.box.left > left && text.centre[0] < right && !isProse(text));
}
