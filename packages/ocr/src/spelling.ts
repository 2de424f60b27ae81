import { mean, median } from "@unchart/table";
import type { Character, Step } from "./decode.ts";
import { oddsOfWord } from "./lexicon.ts";
import { partedIntoWords, proofread } from "./proofread.ts";

export interface Text {
  text: string;
  /** From 0 to 1. */
  confidence: number;
  /** True when some of it may well be misspelt. */
  isUnsure?: boolean;
}

/** A blank stretch in a crop: its middle as a share of the crop's width, and its size in letter heights. */
export interface Gap {
  at: number;
  size: number;
}

/** A character read with less probability than this, outside any known word, is often wrong. */
const UNSURE = 0.7;
const NARROW = /[1iljI.,:;'()[\]|!]/;

/** Whether a gap between two characters is a space, going by its size and by the recogniser's suspicion. */
function isSpace(before: Character, after: Character, size: number, usual: number, grain: number): boolean {
  if (/\p{Lo}/u.test(before.text + after.text)) return size > 0.7;
  if (
    /[,.)]/.test(after.text) ||
    before.text === "(" ||
    ((before.text === "/" || after.text === "/") && after.space < 0.5)
  )
    return false;
  const isInNumber = /[\d.,]/.test(before.text) && /[\d.,%]/.test(after.text);
  if (isInNumber && after.text === "%") return false;
  if (grain >= 1 / 9 && after.space < 0.5 && /\p{Ll}/u.test(after.text) && /\p{L}/u.test(before.text) && size < 0.6)
    return false;
  const bearings = 0.07 * [before, after].filter(({ text }) => NARROW.test(text)).length;
  const excess = size - usual - bearings * (usual > 0.17 || isInNumber ? 2 : 0.5);
  if (isInNumber) return excess > (after.space > 0.3 ? 0.15 : 0.2 + grain);
  return excess > (after.space > 0.5 ? 0.02 : after.space > 0.02 ? 0.1 + 0.6 * grain : 0.16 + 1.3 * grain);
}

/** Mends the swaps of like shapes that the neighbouring characters give away. */
function mended(text: string): string {
  return text
    .replace(/(?<=\d[.,]?)[oO]+(?!\p{L})|(?<!\p{L})[oO](?=[.,]\d)/gu, (run) => "0".repeat(run.length))
    .replace(/(?<=\p{Ll})0(?=\p{Ll}{2})|(?<=\p{Ll}{2})0(?=\p{Ll})/gu, "o")
    .replace(/(?<=\p{Lu})l(?=\p{Lu})|(?<!\S)l(?=[nrstcdm]\p{Ll})/gu, "I")
    .replace(/(?<=\p{Ll}{2}|\bA)II?(?!\p{L})/gu, (run, at) =>
      run === "I" && text[at - 1] === "A" ? run : "l".repeat(run.length),
    )
    .replace(/\bEI(?= \p{Lu}\p{Ll})/u, "El")
    .replace(/(?<=\b\p{Lu}\.)[cosuvwxz](?=\.)/gu, (letter) => letter.toUpperCase())
    .replace(/(?<=\p{Ll}{2})[COSUVWXZ](?!\p{L}|\d)/gu, (letter) => letter.toLowerCase())
    .replace(/(?<=^[<>≤≥]=? ?)[lI](?!\p{L})/u, "1")
    .replace(/(?<=[\p{Lu}\d])\|$/u, "")
    .replace(/(?<=\d)(?: ([-–])|([-–]) )(?=\d)/g, "$1$2")
    .replace(/(?<=[\p{L}\d])(?: ([=×])|([=×]) )(?=\d)/gu, " $1$2 ")
    .replace(/^l(?=e[-+]?\d)/, "1");
}

/** Where each word starts and ends. A sign of punctuation is a word of its own. */
function wordsOf(characters: readonly Character[], isSpaced: readonly boolean[]): [from: number, to: number][] {
  const isSign = (index: number): boolean => !/[\p{L}\d]/u.test(characters[index]!.text);
  const starts = [...characters.keys()].filter((i) => i === 0 || isSpaced[i] || isSign(i) || isSign(i - 1));
  return starts.map((from, i) => [from, starts[i + 1] ?? characters.length]);
}

/**
 * Writes characters out, with spaces where the ink has `gaps`, whose sizes are exact to `grain`.
 * Without gaps, the recogniser's own spaces stand.
 */
export function spell(
  characters: readonly Character[],
  steps: readonly Step[],
  gaps?: readonly Gap[],
  grain: number = 0,
): Text {
  if (characters.length === 0) return { text: "", confidence: 0 };
  const sizes = characters.map((character, i) => {
    const between = gaps?.filter(({ at }) => at > (characters[i - 1]?.at ?? 1) && at <= character.at) ?? [];
    return Math.max(0, ...between.map(({ size }) => size));
  });
  const usual = sizes.length > 3 ? Math.min(median(sizes.slice(1)), 0.3) : 0.15;
  const isSpaced = characters.map((character, i) => {
    const before = characters[i - 1];
    return before !== undefined && (gaps ? isSpace(before, character, sizes[i]!, usual, grain) : character.space > 0.3);
  });
  const stepBefore = (index: number): number =>
    Math.round((steps.length * ((characters[index - 1]?.at ?? -1) + (characters[index]?.at ?? 2))) / 2);
  const words = wordsOf(characters, isSpaced).map(([from, to]) => {
    const own = characters.slice(from, to);
    const word = proofread(own, steps.slice(Math.max(0, stepBefore(from)), stepBefore(to)));
    const mayCutAt = (index: number): boolean =>
      word.length === own.length && (own[index]!.space > 0.01 || sizes[from + index]! > usual + 0.1);
    const isUnsure = own.some(({ probability }) => probability < UNSURE) && oddsOfWord(word) === 1;
    return { text: (isSpaced[from] ? " " : "") + partedIntoWords(word, mayCutAt), isUnsure };
  });
  return {
    text: mended(words.map(({ text }) => text).join("")),
    confidence: mean(characters.map(({ probability }) => probability)),
    isUnsure: words.some(({ isUnsure }) => isUnsure),
  };
}
