import { extentOf, type Glyph, gapsOf, gapY, type Line, letterHeightOf, splitLine } from "@unchart/ocr";
import { areaOf, type Box, heightOf, parseNumber, type Word, widthOf } from "@unchart/table";
import { type Label, type Page, withoutLeader } from "./page.ts";

const MOST_WORDS = 400;

/** Markers and dashes come many to a chart, all of one size; a printed digit seldom has many twins. */
function isRepeated(page: Page, { glyphs }: Line): boolean {
  const isTwin = (a: Glyph, b: Glyph): boolean =>
    Math.abs(widthOf(a.box) - widthOf(b.box)) <= 1 &&
    Math.abs(heightOf(a.box) - heightOf(b.box)) <= 1 &&
    Math.abs(a.xs.length - b.xs.length) <= 0.2 * a.xs.length;
  const lone = page.lines.filter((line) => line.glyphs.length === 1).map((line) => line.glyphs[0]!);
  return glyphs.every(
    (glyph) =>
      widthOf(glyph.box) > 0.85 * heightOf(glyph.box) && lone.filter((other) => isTwin(glyph, other)).length >= 4,
  );
}

/** Pieces of a broken line or a grid: most are flat or slight, where most of a word's are letters. */
function isDashes({ glyphs, angle }: Line, textHeight: number): boolean {
  const letters = glyphs
    .map((glyph) => extentOf(glyph, angle))
    .filter((extent) => heightOf(extent) >= 0.5 * textHeight);
  return letters.length < 0.45 * glyphs.length || letters.every((extent) => widthOf(extent) < 0.15 * textHeight);
}

/** Markers, dashes and error bars read as a few characters of simple shape. */
function isText({ text, confidence, line }: Label, textHeight: number): boolean {
  const telling = text.replace(/[^\p{L}\p{N}]|[oO0xXIlHT十一口米工二三]/gu, "");
  if (text.length === 1) {
    const isDigitSized =
      Math.abs(heightOf(line.box) - textHeight) <= 0.3 * textHeight && widthOf(line.box) < 0.85 * heightOf(line.box);
    return /\d/.test(text) && isDigitSized && confidence > 0.9 && line.glyphs[0]!.xs.length < 0.8 * areaOf(line.box);
  }
  if (/[-—.·]{3}/.test(text) && telling.length < 3) return false;
  // A long string of crosses and dashes is a line with its markers.
  if ((text.match(/[xX*+]/g)?.length ?? 0) > Math.max(3, telling.replaceAll("1", "").length)) return false;
  if (/^0(?:\.0+)?%$|^0\.0+$/.test(text)) return confidence > 0.8;
  return telling.length > 0 && confidence >= (telling.length >= 4 ? 0.7 : 0.85);
}

/** Printed values of neighbouring bars may stand as close as the words of a phrase. */
async function partValues(page: Page, label: Label): Promise<Label[]> {
  const isValues = /^[-\d.,%$ ]+$/.test(label.text) && (parseNumber(label.text) === undefined || /%./.test(label.text));
  const widest = Math.max(0, ...gapsOf(label.line).map(([from, to]) => to - from));
  if (!isValues || widest < 0.3 * letterHeightOf(label.line)) return [label];
  const parts: Label[] = [];
  for (const part of splitLine(label.line, widest))
    parts.push(...(part === label.line ? [label] : await partValues(page, await page.read(part))));
  return parts;
}

/** Reads the text that has no role yet. Notes far from the plot are only covered: reading them costs more than all the rest. */
export async function leftoverWords(
  page: Page,
  lines: readonly Line[],
  plot: Box,
  textHeight: number,
): Promise<{ words: Word[]; notes: Box[] }> {
  const isNote = ({ box }: Line): boolean =>
    gapY(box, plot) > 2 * textHeight || (gapY(box, plot) > 0 && widthOf(box) > 15 * textHeight);
  const isSpeck = (line: Line): boolean =>
    heightOf(line.extent) < 0.55 * textHeight ||
    (line.glyphs.length === 1 &&
      widthOf(line.extent) < 1.3 * heightOf(line.extent) &&
      (widthOf(line.extent) > 0.85 * heightOf(line.extent) || heightOf(line.extent) > 1.3 * textHeight));
  const labels: Label[] = [];
  const worthReading = lines.filter(
    (line) => !isNote(line) && !isSpeck(line) && !isRepeated(page, line) && !isDashes(line, textHeight),
  );
  for (const line of worthReading.slice(0, MOST_WORDS)) labels.push(...(await partValues(page, await page.read(line))));
  return {
    words: labels
      .filter((label) => isText(label, textHeight))
      .map(({ text, confidence, line: { box, angle } }) => ({ text: withoutLeader(text), confidence, box, angle })),
    notes: lines.filter(isNote).map(({ box }) => box),
  };
}
