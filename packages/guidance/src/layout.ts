import { type Answer, heightOf, type TextLine } from "@unchart/table";
import { boxesOfPart } from "./text/boxes.ts";
import { type Text, UNSPACED } from "./text/letters.ts";
import { isOnSameRow, lineBelow, lineBeside } from "./text/neighbours.ts";

const COLON = /(?<!\d)[:：](?!\/\/)|[:：](?![\d/])/;
/** What may stand between a key and its value: a unit in brackets, then a colon or dots that lead the eye. */
const SEPARATOR = /^(?:\.(?=\d))?\s*(?:[(（][^()（）\d]{1,12}[)）])?(?:[\s#]|\.{2,}|\.(?!\d))*(?<colon>[:：=])?\s*/;
/** A further label on the same line, as in "No: 12 Date: 3 May". After a number it needs no space. */
const NEXT_LABEL = /(?:^|\s|(?<=^\p{Sc}?[\d.,/-]{0,40}\d))\p{L}[\p{L}.]{0,30}\s?[:：](?!\/\/)/u;
const AMOUNT = /^(?:\p{Lu}{1,3} ?)?[-−(]?\p{Sc}? ?[-−]?\p{Nd}/u;
/** A key with more values than this labels a list, of which a result shows only the start. */
const MOST_VALUES = 10;
const MOST_LINES = 6;

interface Part {
  line: number;
  from: number;
  to: number;
}

interface Candidate {
  part: Part;
  /** Lower is surer. */
  rank: number;
}

/** Matches a key whatever its case and spacing, and never inside a longer word. */
function patternOf(key: string): RegExp {
  const characters = [...key.replace(/[\s_:：]/g, "")];
  const body = characters.map((character) => `\\u{${character.codePointAt(0)!.toString(16)}}`).join("[\\s_]*");
  const isSpaced = (character = ""): boolean => /\p{L}/u.test(character) && !UNSPACED.test(character);
  return new RegExp(
    `${isSpaced(characters[0]) ? "(?<!\\p{L})" : ""}${body || "(?!)"}${isSpaced(characters.at(-1)) ? "(?!\\p{L})" : ""}`,
    "iu",
  );
}

/** The first line that holds the key, near which its value is likeliest to be. */
export function lineOfKey({ lines }: Text, key: string): number {
  const pattern = patternOf(key);
  return Math.max(
    0,
    lines.findIndex(({ text }) => pattern.test(text)),
  );
}

class Layout {
  readonly #lines: readonly TextLine[];
  readonly #keys: RegExp[];

  constructor(lines: readonly TextLine[], keys: RegExp[]) {
    this.#lines = lines;
    this.#keys = keys;
  }

  /** The values of the surest places at which the key is a label. */
  answersFor(key: RegExp): Answer[] {
    const candidates = this.#lines.flatMap((_, line) => this.#candidateAt(line, key) ?? []);
    const surest = candidates.reduce((least, { rank }) => Math.min(least, rank), Number.POSITIVE_INFINITY);
    return candidates.filter(({ rank }) => rank === surest).map(({ part }) => this.#answerFrom(part));
  }

  #textOf({ line, from, to }: Part): string {
    return this.#lines[line]!.text.slice(from, to);
  }

  #isLabel(line: number): boolean {
    const text = this.#lines[line]!.text.trim();
    return text.search(COLON) > 0 || this.#keys.some((key) => key.exec(text)?.[0] === text);
  }

  #isAmount(line: number | undefined): boolean {
    return line !== undefined && AMOUNT.test(this.#lines[line]!.text) && !this.#isLabel(line);
  }

  /** From `from` to the next label or the line's end; nothing if that is no value. */
  #partAt(line: number, from: number): Part | undefined {
    const rest = this.#lines[line]!.text.slice(from);
    const keysAt = this.#keys.flatMap((key) => {
      const found = key.exec(rest);
      return found && SEPARATOR.exec(rest.slice(found.index + found[0].length))!.groups!.colon ? found.index : [];
    });
    const end = Math.min(NEXT_LABEL.exec(rest)?.index ?? rest.length, ...keysAt);
    const value = rest.slice(0, end).trimEnd();
    // With a label still in it, there is no telling where the value ends.
    return /[\p{L}\p{N}]/u.test(value) && !/\p{L}[:：](?!\/\/)/u.test(value)
      ? { line, from, to: from + value.length }
      : undefined;
  }

  #wholeLine(line: number | undefined): Part | undefined {
    if (line === undefined || this.#isLabel(line)) return undefined;
    return this.#partAt(line, /^[\s:：]*/.exec(this.#lines[line]!.text)![0].length);
  }

  /** Passes over a colon or a currency sign that has a box of its own, but never a minus. */
  #nextOnRow(line: number): number | undefined {
    if (!this.#lines[line]!.box) return line + 1 < this.#lines.length ? line + 1 : undefined;
    const next = lineBeside(this.#lines, line);
    return next !== undefined && /^[\s:：\p{Sc}]+$/u.test(this.#lines[next]!.text)
      ? lineBeside(this.#lines, next)
      : next;
  }

  #candidateAt(line: number, key: RegExp): Candidate | undefined {
    const { text } = this.#lines[line]!;
    const found = key.exec(text);
    if (!found) return undefined;
    const keyEnd = found.index + found[0].length;
    const separator = SEPARATOR.exec(text.slice(keyEnd))!;
    const [from, hasColon] = [keyEnd + separator[0].length, separator.groups!.colon !== undefined];
    // "Total" also ends "Sub total", which is another label. After "No: 12" or "Name: Li", a new label starts.
    const before = text.slice(0, found.index);
    const isTail = /\p{L}[\s.-]{0,9}$/u.test(before) && !(hasColon && COLON.test(before));
    if (isTail) return undefined;
    if (from < text.length) {
      const part = hasColon || AMOUNT.test(text.slice(from)) ? this.#partAt(line, from) : undefined;
      return part && { part, rank: 0 };
    }
    const beside = this.#wholeLine(this.#nextOnRow(line));
    const below = this.#wholeLine(lineBelow(this.#lines, line));
    // In a row of headings, the neighbour is one more heading and the figures stand below.
    const hasDigit = (part: Part | undefined): boolean => part !== undefined && /\p{Nd}/u.test(this.#textOf(part));
    const isHeading = !hasColon && !hasDigit(beside) && hasDigit(below);
    const [part, rank, neighbourOf] =
      beside && !isHeading ? ([beside, 0, lineBeside] as const) : ([below, 1, lineBelow] as const);
    // A key that heads a run of figures names a table's row or column, which has no single value.
    const isRun = part && this.#isAmount(part.line) && this.#isAmount(neighbourOf(this.#lines, part.line));
    return part && !isRun ? { part, rank } : undefined;
  }

  /** The next line of a wrapped value: close below, no further right, with no label in it or before it. */
  #wrapOf(part: Part): Part | undefined {
    const own = this.#lines[part.line]!;
    const line = lineBelow(this.#lines, part.line);
    const words = this.#textOf(part).match(/\p{L}/gu)?.length ?? 0;
    if (line === undefined || this.#isLabel(line) || part.to < own.text.trimEnd().length || words < 6) return undefined;
    const [{ left }, { box, text }] = [boxesOfPart(own, part.from, part.to)[0]!, this.#lines[line]!];
    const height = heightOf(own.box!);
    const isAligned = Math.abs(box!.left - left) < 1.5 * height && box!.top - own.box!.bottom < height;
    const earlier = this.#lines[line - 1]!.box;
    const isLabelled = earlier && isOnSameRow(earlier, box!) && box!.left - earlier.right < 10 * height;
    return isAligned && !isLabelled && /\p{L}/u.test(text) ? this.#wholeLine(line) : undefined;
  }

  #answerFrom(first: Part): Answer {
    const parts = [first];
    for (let part = this.#wrapOf(first); part && parts.length < MOST_LINES; part = this.#wrapOf(part)) parts.push(part);
    const value = parts
      .map((part) => this.#textOf(part).replace(/\s+/g, " "))
      .reduce((start, rest) => start + (UNSPACED.test(start.at(-1)! + rest[0]) ? "" : " ") + rest);
    const boxes = parts.flatMap(({ line, from, to }) => boxesOfPart(this.#lines[line]!, from, to));
    return { value, grounded: true, boxes };
  }
}

/** For each key, the different values that are printed beside it, or failing that under it. */
export function readLayout({ lines }: Text, keys: readonly string[]): Answer[][] {
  const patterns = keys.map(patternOf);
  const layout = new Layout(lines, patterns);
  return patterns.map((pattern) => {
    const byValue = new Map<string, Answer>();
    for (const answer of layout.answersFor(pattern)) {
      const value = answer.value!.replaceAll(" ", "");
      if (!byValue.has(value)) byValue.set(value, answer);
    }
    return [...byValue.values()].slice(0, MOST_VALUES);
  });
}
