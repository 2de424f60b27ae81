import { type Box, gapX, gapY, leastBy } from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { NOTE_START } from "../perceive/texts.ts";

export type ProseLine = Pick<Text, "text" | "box" | "height" | "angle">;

interface Paragraph {
  text: string;
  box: Box;
  height: number;
}

const CAPTION = /^\D{3,14}[A-Z]?[-.]?\d+(?:[-.]\d+)*[a-z]?(?:[.:|]| [-–—|]|$| \p{Lu}| \()/u;
const SOURCE = /^(?:sources?|quellen?|fuentes?) ?:/i;
const MOST_LINES = 12;

/** The text from this line on, as far as lines of its size follow closely. */
function paragraphFrom(first: ProseLine, lines: readonly ProseLine[]): Paragraph {
  const own = [first];
  let box = first.box;
  for (const line of lines.toSorted((a, b) => a.box.bottom - b.box.bottom || a.box.left - b.box.left)) {
    const isAlike =
      line !== first &&
      Math.abs(line.height / first.height - 1) < 0.2 &&
      line.box.bottom > first.box.bottom - 0.5 * first.height;
    const isBeside =
      Math.abs(line.box.bottom - own.at(-1)!.box.bottom) < 0.5 * first.height &&
      line.box.left > own.at(-1)!.box.left &&
      gapX(line.box, own.at(-1)!.box) < 2 * first.height;
    const isUnder =
      gapY(line.box, box) < 1.1 * first.height &&
      line.box.bottom > box.bottom + 0.5 * first.height &&
      gapX(line.box, box) < 0 &&
      !NOTE_START.test(line.text) &&
      !/^notes?[:.]/i.test(line.text);
    if (!isAlike || !(isBeside || isUnder) || own.length >= MOST_LINES) continue;
    own.push(line);
    box = {
      left: Math.min(box.left, line.box.left),
      right: Math.max(box.right, line.box.right),
      top: box.top,
      bottom: Math.max(box.bottom, line.box.bottom),
    };
  }
  return {
    text: own
      .map(({ text }) => text)
      .join("\n")
      .replace(/(?<=\p{Ll})-\n(?=\p{Ll})/gu, "")
      .replaceAll("\n", " "),
    box,
    height: first.height,
  };
}

/** For each figure, its caption and its source note. `figures` and `lines` are in one frame, in which the text is level. */
export function notesOf(
  figures: readonly Box[],
  allLines: readonly ProseLine[],
): { caption?: string; sourceNote?: string }[] {
  const lines = allLines.filter(({ angle, text }) => angle === 0 && text !== "");
  const paragraphs = lines.filter(({ text }) => NOTE_START.test(text)).map((line) => paragraphFrom(line, lines));
  const [captions, sources] = [CAPTION, SOURCE].map((form) => paragraphs.filter(({ text }) => form.test(text))) as [
    Paragraph[],
    Paragraph[],
  ];
  const isAbove = ({ box }: Paragraph, figure: Box): boolean =>
    box.top < figure.top + 0.3 * (figure.bottom - figure.top);
  // The panels between a figure and its caption are no distance, since they share it.
  const distanceOf = (paragraph: Paragraph, figure: Box): number => {
    const [from, to] = isAbove(paragraph, figure)
      ? [paragraph.box.bottom, figure.top]
      : [figure.bottom, paragraph.box.top];
    const between = figures.filter(
      (other) => other.top > from - paragraph.height && other.bottom < to + paragraph.height && gapX(other, figure) < 0,
    );
    const crossed = between.reduce((total, other) => total + other.bottom - other.top, 0);
    const isCutOff = captions.some(
      (other) => other !== paragraph && other.box.top > from && other.box.bottom < to && gapX(other.box, figure) < 0,
    );
    const isBeside = figures.some((other) => gapY(other, figure) < 0 && gapX(other, paragraph.box) < 0);
    const aside = Math.max(0, gapX(paragraph.box, figure));
    return isCutOff
      ? Infinity
      : (Math.max(0, to - from - 0.9 * crossed) + (isBeside ? Math.min(aside, 6 * paragraph.height) : aside)) /
          paragraph.height;
  };
  // A page's captions are all over their figures or all under them.
  const usuallyAbove =
    captions.filter((caption) =>
      isAbove(caption, leastBy(figures, (figure) => distanceOf(caption, figure)) ?? caption.box),
    ).length >
    captions.length / 2;
  return figures.map((figure) => ({
    caption: leastBy(
      captions,
      (caption) => distanceOf(caption, figure) + (isAbove(caption, figure) === usuallyAbove ? 0 : 8),
      36,
    )?.text,
    sourceNote: leastBy(sources, (source) => (isAbove(source, figure) ? Infinity : distanceOf(source, figure)), 30)
      ?.text,
  }));
}
