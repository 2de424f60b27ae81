import { type Box, heightOf, intersectionOf, type TextLine, unionOf, widthOf } from "@unchart/table";

// Lines come in reading order, so a neighbour is never far down the list. Looking no further keeps the work linear.
const LOOK_AHEAD = 24;
/** In line heights. */
const FURTHEST_BELOW = 2;

export function isOnSameRow(a: Box, b: Box): boolean {
  return heightOf(intersectionOf(a, b)) > Math.min(heightOf(a), heightOf(b)) / 2;
}

function firstAfter(
  lines: readonly TextLine[],
  index: number,
  fits: (own: Box, other: Box) => boolean,
): number | undefined {
  const { box, page } = lines[index]!;
  const ahead = lines
    .slice(index + 1, index + 1 + LOOK_AHEAD)
    .findIndex((other) => other.page === page && box && other.box && fits(box, other.box));
  return ahead < 0 ? undefined : index + 1 + ahead;
}

export function lineBeside(lines: readonly TextLine[], index: number): number | undefined {
  return firstAfter(lines, index, (own, other) => isOnSameRow(own, other) && other.right > own.right);
}

export function lineBelow(lines: readonly TextLine[], index: number): number | undefined {
  const isBelow = (own: Box, other: Box): boolean =>
    !isOnSameRow(own, other) &&
    other.top > own.top &&
    other.top - own.bottom < FURTHEST_BELOW * heightOf(own) &&
    widthOf(intersectionOf(own, other)) > 0;
  return firstAfter(lines, index, isBelow);
}

/** Some OCR gives a box for each word. Those that stand no further apart than words do become one line. */
export function joinWords(words: readonly TextLine[]): TextLine[] {
  const lines: TextLine[] = [];
  words.forEach((word, index) => {
    const before = words[index - 1]?.box;
    const goesOn = before && lineBeside(words, index - 1) === index && word.box!.left - before.right < heightOf(before);
    const start = goesOn ? lines.pop()! : undefined;
    lines.push(start ? { ...word, text: `${start.text} ${word.text}`, box: unionOf([start.box!, word.box!]) } : word);
  });
  return lines;
}

/** The lines on which a value may go on from the end of this one. All come later, so no span is endless. */
export function linesAfter(lines: readonly TextLine[], index: number): number[] {
  const next = index + 1 < lines.length ? index + 1 : undefined;
  return [...new Set([next, lineBeside(lines, index), lineBelow(lines, index)])].flatMap((line) => line ?? []);
}

/** The text as it is laid out: lines that stand side by side make one row. */
export function rowsOfText(lines: readonly TextLine[]): string[] {
  const rows: string[] = [];
  lines.forEach(({ text }, index) => {
    if (index > 0 && lineBeside(lines, index - 1) === index) rows[rows.length - 1] += `  ${text}`;
    else rows.push(text);
  });
  return rows;
}
