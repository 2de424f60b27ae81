import { type Box, gapBetween, sum, unionOf, widthOf } from "@unchart/table";
import { boxOfAll } from "./groups.ts";
import type { Label } from "./labels.ts";
import { isNextLine } from "./prose.ts";
import { middleOf, overlapOf } from "./spans.ts";

export interface Caption {
  text: string;
  box: Box;
  lines: Label[];
}

const NAMES =
  "fig(?:ure|ura|uur|ur)?|chart|graph(?:ique)?|gr[aá]fi(?:c[oa]|k)|exhibit|abb(?:ildung)?|diagram|рис(?:унок)?|[图圖図]";
const OPENING = new RegExp(
  `^(?:(?:supplementary|extended data|appendix) )?(?:${NAMES})\\.? ?[a-z]{0,2}[ .-]?\\d+(?:[.-]\\d+)*[a-z]?`,
  "i",
);
const MOST_LINES = 15;

/** "Figure 2 shows" and "Figure 2, which" start sentences, not captions. */
function opensCaption({ word }: Label): boolean {
  const opening = word?.angle === 0 ? OPENING.exec(word.text) : null;
  return opening !== null && !/^(?:[,;)]| \p{Ll})/u.test(word!.text.slice(opening[0].length));
}

/** The label with what follows it on its line after a wide space. */
function lineFrom(first: Label, labels: readonly Label[]): Label[] {
  const line = [first];
  for (const label of labels) {
    const { box, size } = line.at(-1)!;
    const gap = label.box.left - box.right;
    if (gap > -1 && gap < 1.6 * size && overlapOf(box, label.box, "down") > 0.3 * size && !line.includes(label))
      line.push(label);
  }
  return line;
}

function captionFrom(first: Label, labels: readonly Label[]): Caption {
  const rows = [lineFrom(first, labels)];
  while (rows.length < MOST_LINES) {
    const last = { ...first, box: boxOfAll(rows.at(-1)!) };
    const next = labels.find((label) => isNextLine(last, label) && !opensCaption(label));
    if (!next) break;
    rows.push(lineFrom(next, labels));
  }
  const texts = rows.map((row) => row.map(({ word }) => word!.text).join(" "));
  const text = texts
    .join("\n")
    .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "")
    .replaceAll("\n", " ");
  return { text, box: boxOfAll(rows.flat()), lines: rows.flat() };
}

export function captionsIn(labels: readonly Label[]): Caption[] {
  const level = labels.filter(({ word }) => word?.angle === 0).sort((a, b) => a.box.left - b.box.left);
  return level.filter(opensCaption).map((first) => captionFrom(first, level));
}

function nearestCaption(
  plot: Box,
  captions: readonly Caption[],
  below: boolean,
  body: readonly Label[],
): Caption | undefined {
  const isReached = ({ box }: Caption): boolean => {
    if (middleOf(box, "down") > middleOf(plot, "down") !== below) return false;
    const between = unionOf([box, plot]);
    const crossed = body.filter(
      (line) => overlapOf(line.box, between, "down") > 0 && overlapOf(line.box, plot, "across") > 0,
    );
    // A chart's notes may come before its caption.
    return crossed.length <= 4 && overlapOf(box, plot, "across") > -1.5 * widthOf(plot);
  };
  const cost = ({ box }: Caption): number =>
    gapBetween(box, plot) + (overlapOf(box, plot, "across") > 0 ? 0 : widthOf(plot));
  return captions.filter(isReached).sort((a, b) => cost(a) - cost(b))[0];
}

/** One place per plot. A page keeps its captions all below or all above: whichever serves more plots, and closer. */
export function captionsFor(
  plots: readonly Box[],
  captions: readonly Caption[],
  body: readonly Label[],
): (Caption | undefined)[] {
  const sides = [true, false].map((below) => {
    const found = plots.map((plot) => nearestCaption(plot, captions, below, body));
    const gaps = found.flatMap((caption, index) => (caption ? [gapBetween(caption.box, plots[index]!)] : []));
    return { found, count: gaps.length, distance: sum(gaps) };
  });
  const [usual, unusual] = sides.sort((a, b) => b.count - a.count || a.distance - b.distance);
  return plots.map((_, index) => usual!.found[index] ?? unusual!.found[index]);
}
