import type { TextLine } from "@unchart/table";
import { linesAfter } from "./neighbours.ts";

/** OCR drops and invents spaces, so most are optional. One may neither split a number nor be left out between two. */
type Space = "never" | "optional" | "always";

export interface Link {
  to: number;
  space: Space;
  /** Whether the text itself has a space here. */
  spaced: boolean;
}

/** A character of the text other than a space. A span is a path of links from one that starts to one that ends. */
export interface Letter {
  character: string;
  line: number;
  /** In the line's text. */
  offset: number;
  starts: boolean;
  ends: boolean;
  links: Link[];
}

/** A document's text as a graph, whose links all lead to later letters. */
export interface Text {
  lines: readonly TextLine[];
  letters: Letter[];
}

const NUMBER = /(?:(?<!\p{Nd})[-+−－]\p{Sc}?)?(?:(?<![\p{L}\p{N}.])\.)?\p{Nd}+(?:[.,．'’]\p{Nd}+)*(?:[eE][-+]\d+)?/gu;
const VISIBLE = /[^\s\p{Cc}\p{Cs}]/gu;
/** Scripts that are written without spaces, where a word may start anywhere. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\uff00-\uffef]/u;

function isOneWord(before: string, after: string): boolean {
  if (/\p{M}/u.test(after)) return true;
  const pair = before + after;
  return /^[\p{L}\p{M}]\p{L}$/u.test(pair) && !UNSPACED.test(pair) && !/\p{Ll}\p{Lu}/u.test(pair);
}

function spaceAtGap(before: Letter, after: Letter): Space {
  const pair = before.character + after.character;
  return /^\p{Nd}{2}$/u.test(pair) ? "always" : "optional";
}

/** Flags the offsets that lie past the first character of a number. */
function withinNumbers(text: string): Uint8Array {
  const within = new Uint8Array(text.length);
  for (const { 0: number, index } of text.matchAll(NUMBER)) within.fill(1, index + 1, index + number.length);
  return within;
}

function addLine(letters: Letter[], text: string, line: number): void {
  const inNumber = withinNumbers(text);
  let last: Letter | undefined;
  for (const { 0: character, index: offset } of text.matchAll(VISIBLE)) {
    const letter: Letter = { character, line, offset, starts: true, ends: true, links: [] };
    if (last) {
      const spaced = offset > last.offset + last.character.length;
      const space = spaced ? spaceAtGap(last, letter) : inNumber[offset] ? "never" : "optional";
      last.links.push({ to: letters.length, space, spaced });
      last.ends = spaced || !(inNumber[offset] || isOneWord(last.character, character));
      letter.starts = last.ends;
    }
    letters.push(letter);
    last = letter;
  }
}

/** `lines` are in reading order. */
export function textOf(given: readonly TextLine[]): Text {
  const lines = given.filter(({ text }) => text.search(VISIBLE) >= 0);
  const letters: Letter[] = [];
  const firsts = lines.map(({ text }, line) => {
    const first = letters.length;
    addLine(letters, text, line);
    return first;
  });
  lines.forEach((_, line) => {
    const last = letters[(firsts[line + 1] ?? letters.length) - 1]!;
    last.links = linesAfter(lines, line).map((later) => {
      const first = letters[firsts[later]!]!;
      const space = spaceAtGap(last, first);
      return {
        to: firsts[later]!,
        space,
        spaced: space === "always" || !UNSPACED.test(last.character + first.character),
      };
    });
  });
  return { lines, letters };
}
