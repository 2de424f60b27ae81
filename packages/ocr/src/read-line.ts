import { heightOf, padded, sum, widthOf } from "@unchart/table";
import { cropOf, patchOf } from "./crop.ts";
import type { Ink } from "./ink.ts";
import { LINE_HEIGHT, look, type Sight } from "./line-reader/index.ts";
import type { Line } from "./lines.ts";
import { type ReadOptions, readSlowly } from "./read-slowly.ts";
import { rememberedByLine } from "./remembered.ts";
import { lacksSign } from "./signs.ts";
import type { Text } from "./spelling.ts";
import { partsDigits, verdictOn } from "./verdict.ts";

// No line of text is longer than this many heights, and the networks' memory grows with the square of it.
const LONGEST = 150;
/** The line reader is left unchecked above this probability, for each word. */
const SURE = 0.8;
/** A number is not mended by a word list, and a wrong one does more harm. */
const SURE_OF_NUMBER = 0.95;
const SURELY_NO_TEXT = 0.1;
const NOTHING: Text = { text: "", confidence: 0 };

const sightOf = rememberedByLine<Sight>();

export function lookAt(ink: Ink, line: Line): Promise<Sight> {
  const height = heightOf(line.extent);
  const window = padded(line.extent, 0.25 * height + 0.5, 0.08 * height + 0.5);
  return look(cropOf(patchOf(ink, line), window, line.angle, LINE_HEIGHT));
}

function isSure({ words, isText }: Sight): boolean {
  return words.every(({ text, probability }) => probability * isText > (/\d/.test(text) ? SURE_OF_NUMBER : SURE));
}

/** Reads a line with the quick line reader, and where that is in doubt with PP-OCR too. A power of ten is "10^-3". */
export async function readLine(ink: Ink, line: Line, options: ReadOptions = {}): Promise<Text> {
  if (widthOf(line.extent) > LONGEST * heightOf(line.extent)) return NOTHING;
  const sight = await sightOf(line, "", () => lookAt(ink, line));
  const { words, isText, isChinese } = sight;
  if (isText + isChinese < SURELY_NO_TEXT) return NOTHING;
  const text = words.map((word) => word.text).join(" ");
  const isAllowed = [...text].every((character) => options.alphabet?.includes(character) ?? true);
  if (words.length === 0 || !isAllowed || lacksSign(line, text)) return readSlowly(ink, line, options);
  const faults = sum(words.map(({ probability }) => 1 - probability * isText));
  const quick = { text, confidence: isText * (1 - faults / (text.length + 1)) };
  return isSure(sight) && !partsDigits(text) ? quick : verdictOn(quick, faults, await readSlowly(ink, line, options));
}
