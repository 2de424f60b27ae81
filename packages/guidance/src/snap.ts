import { normaliseLabel, type PageBox } from "@unchart/table";
import { boxesOfPart } from "./text/boxes.ts";
import type { Letter, Link, Text } from "./text/letters.ts";

/** What an edit costs. Another digit or sign makes another value, whereas another letter is mostly a slip. */
const COSTS = { form: 1, letter: 100, digit: 200, sign: 1000 };
/** For each character of the value: one letter in five may differ, or one digit in ten. */
const BUDGET = 20;
const LONGEST_VALUE = 500;

export interface Span {
  /** The text's characters, with the value's spaces wherever those are allowed. */
  value: string;
  /** True when no character had to change. */
  exact: boolean;
  boxes: PageBox[];
}

interface Sign {
  character: string;
  folded: string;
  /** Of leaving it out, adding it or changing it. */
  cost: number;
}

interface Wanted extends Sign {
  spaced: boolean;
}

/** The cheapest way found to spell a start of the value with a path that ends at a letter. */
interface Path {
  cost: number;
  letter?: Letter;
  spaced?: boolean;
  before?: Path;
}

function signOf(character: string, isSign: boolean): Sign {
  const cost = isSign ? COSTS.sign : /\p{Nd}/u.test(character) ? COSTS.digit : COSTS.letter;
  return { character, folded: normaliseLabel(character), cost };
}

const SIGNED = /(?<![\p{L}\p{N}])[-−]\p{Sc}?\p{Nd}/uy;

function hasSignAt(text: string, offset: number): boolean {
  SIGNED.lastIndex = offset;
  return SIGNED.test(text);
}

function wantedOf(value: string): Wanted[] {
  return [...value.matchAll(/\S/gu)].map(({ 0: character, index }) => ({
    ...signOf(character, hasSignAt(value, index)),
    spaced: /\s/.test(value[index - 1] ?? ""),
  }));
}

function changeCost(wanted: Sign, found: Sign): number {
  if (wanted.character === found.character) return 0;
  if (wanted.folded === found.folded) return COSTS.form;
  const [less, more] = [Math.min(wanted.cost, found.cost), Math.max(wanted.cost, found.cost)];
  return more === COSTS.sign ? more : less;
}

/** By how many of the value's characters they spell. Paths over the budget are left out, so few are held. */
type Paths = Map<number, Path>;

class Search {
  readonly #wanted: Wanted[];
  readonly #budget: number;

  constructor(wanted: Wanted[]) {
    this.#wanted = wanted;
    this.#budget = BUDGET * wanted.length;
  }

  /** Keeps the path if it is the cheapest, along with those that leave out the value's next characters. */
  offer(paths: Paths, spelt: number, path: Path): void {
    if (path.cost > this.#budget || path.cost >= (paths.get(spelt)?.cost ?? Number.POSITIVE_INFINITY)) return;
    paths.set(spelt, path);
    const next = this.#wanted[spelt];
    if (next) this.offer(paths, spelt + 1, { ...path, cost: path.cost + next.cost });
  }

  extend(from: Paths, link: Omit<Link, "to">, letter: Letter, found: Sign, into: Paths): void {
    for (const [spelt, before] of from) {
      const next = this.#wanted[spelt];
      if (next) {
        const spaced = link.space === "optional" ? next.spaced : link.space === "always";
        const cost =
          before.cost + changeCost(next, found) + (spaced === next.spaced || !before.letter ? 0 : COSTS.digit);
        if (cost <= this.#budget) this.offer(into, spelt + 1, { cost, letter, spaced, before });
      }
      const cost = before.cost + found.cost;
      if (cost <= this.#budget) this.offer(into, spelt, { cost, letter, spaced: link.spaced, before });
    }
  }
}

function spanOf(last: Path, { lines }: Text): Span {
  const steps: Path[] = [];
  for (let path = last; path.letter; path = path.before!) steps.unshift(path);
  const parts = new Map<number, [from: number, to: number]>();
  for (const { line, offset, character } of steps.map(({ letter }) => letter!)) {
    parts.set(line, [parts.get(line)?.[0] ?? offset, offset + character.length]);
  }
  return {
    value: steps.map(({ letter, spaced }, index) => (spaced && index > 0 ? " " : "") + letter!.character).join(""),
    exact: last.cost === 0,
    boxes: [...parts].flatMap(([line, [from, to]]) => boxesOfPart(lines[line]!, from, to)),
  };
}

/** The span nearest to a value, if any is near. Of equals it gives the first from line `hint` on. */
export function nearestSpan(text: Text, value: string, hint = 0): Span | undefined {
  const wanted = wantedOf(value);
  if (wanted.length === 0 || wanted.length > LONGEST_VALUE) return undefined;
  const search = new Search(wanted);
  const opening: Paths = new Map();
  search.offer(opening, 0, { cost: 0 });
  const arriving = new Map<number, [Paths, Link][]>();
  let best: Path | undefined;
  for (const [place, letter] of text.letters.entries()) {
    const found = signOf(letter.character, hasSignAt(text.lines[letter.line]!.text, letter.offset));
    const paths: Paths = new Map();
    if (letter.starts) search.extend(opening, { space: "never", spaced: false }, letter, found, paths);
    for (const [from, link] of arriving.get(place) ?? []) search.extend(from, link, letter, found, paths);
    arriving.delete(place);
    for (const link of letter.links) arriving.set(link.to, [...(arriving.get(link.to) ?? []), [paths, link]]);
    const whole = letter.ends ? paths.get(wanted.length) : undefined;
    if (!whole) continue;
    const isBetterPlaced = whole.cost === best?.cost && best.letter!.line < hint && letter.line >= hint;
    if (!best || whole.cost < best.cost || isBetterPlaced) best = whole;
  }
  return best && spanOf(best, text);
}
