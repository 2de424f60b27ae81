import { type Box, clustersOf, mean, type Position, runsBy, turned, unionOf } from "@unchart/table";
import type { Text } from "../perceive/elements.ts";
import { chroma, distance } from "../pixels/colour.ts";
import { overlapOf, type Span } from "../spans.ts";

/** One or more lines that are read as one. */
export interface Label extends Pick<Text, "text" | "number" | "confidence" | "isUnsure" | "box" | "angle" | "height"> {
  lines: Text[];
}

/** What a line covers along its own direction. */
export function reachOf({ centre, angle, length }: Text): Span {
  const [along] = turned(centre, angle);
  return [along - length / 2, along + length / 2];
}

export function levelOf({ centre, angle }: Text): number {
  return turned(centre, angle)[1];
}

/** Whether `b` lies just under or over `a`, as the next line of a paragraph would. */
export function areStacked(a: Text, b: Text, widestPitch = 2.2): boolean {
  const pitch = Math.abs(levelOf(a) - levelOf(b)) / Math.max(a.height, b.height);
  return (
    Math.abs(a.angle - b.angle) < 8 &&
    pitch > 0.7 &&
    pitch < widestPitch &&
    overlapOf(reachOf(a), reachOf(b)) > 0.4 * Math.min(a.length, b.length)
  );
}

/** Whether two pieces of text lie on one line, no further apart than `widestGap` heights. */
export function areInLine(a: Text, b: Text, widestGap: number): boolean {
  const size = Math.max(a.height, b.height);
  return (
    Math.abs(a.angle - b.angle) < 8 &&
    Math.abs(levelOf(a) - levelOf(b)) < (Math.min(a.height, b.height) < 0.87 * size ? 0.8 : 0.5) * size &&
    overlapOf(reachOf(a), reachOf(b)) > -widestGap * size
  );
}

/** The lines as one text, in reading order. A hyphen at a line's end joins the next without a space. */
export function labelOf(texts: readonly Text[]): Label {
  const [{ angle }] = texts as [Text];
  const height = Math.max(...texts.map((line) => line.height));
  const place = ({ centre }: Text): Position => turned(centre, angle);
  const lines = runsBy(texts, (line) => place(line)[1], 0.65 * height).flatMap((row) =>
    row.sort((a, b) => place(a)[0] - place(b)[0]),
  );
  const text = lines.reduce((whole, line, index) => {
    const isScript = index > 0 && areInLine(lines[index - 1]!, line, 0.25);
    return /\S-$/.test(whole) || isScript ? whole + line.text : `${whole} ${line.text}`;
  }, "");
  return {
    lines,
    text: text.trim(),
    number: lines.length === 1 ? lines[0]!.number : undefined,
    confidence: mean(lines.map(({ confidence }) => confidence)),
    isUnsure: lines.some(({ isUnsure }) => isUnsure),
    box: unionOf(lines.map(({ box }) => box)),
    angle,
    height,
  };
}

export function labelsOf(texts: readonly Text[], areOne: (a: Text, b: Text) => boolean): Label[] {
  return clustersOf(texts, areOne).map(labelOf);
}

/** A name goes on in a line that starts in lower case, set close under it. */
function isWrappedName(a: Text, b: Text): boolean {
  const lower = levelOf(a) > levelOf(b) ? a : b;
  return areStacked(a, b, 1.9) && /^\p{Ll}{3}/u.test(lower.text) && !/^\p{Ll}/u.test((lower === a ? b : a).text);
}

/** Lines that the network saw as one block, and words that a wide space has parted. */
export function areOneBlock(a: Text, b: Text): boolean {
  const areTintedApart = Math.max(chroma(a.colour), chroma(b.colour)) > 60 && distance(a.colour, b.colour) > 120;
  return (
    !areTintedApart &&
    ((a.block === b.block && Math.abs(a.angle - b.angle) < 8) || areInLine(a, b, 0.7) || isWrappedName(a, b))
  );
}

export function isLegible({ text, confidence }: Pick<Text, "text" | "confidence">): boolean {
  return confidence >= 0.5 && /[\p{L}\p{N}]/u.test(text);
}

export function boxOfAll(things: readonly { box: Box }[]): Box {
  return unionOf(things.map(({ box }) => box));
}
