import { normaliseLabel, type PageBox } from "@unchart/table";
import { boxesOfPart } from "./text/boxes.ts";
import type { Letter, Link, Text } from "./text/letters.ts";

/** What an edit costs. Another digit or sign makes another value, whereas another letter is mostly a slip. */
const COSTS = { form: 1, letter: 100, digit: 200, sign: 1000 };
/** For each character of the value: one letter in five may differ, or one digit in ten. */
const BUDGET = 20;
const MOST_BUDGET = 12 * COSTS.letter;
const LONGEST_VALUE = 2000;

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

  constructor(wanted: Wanted[], budget: number) {
    this.#wanted = wanted;
    this.#budget = budget;
  }

  /** Keeps the path if it is the cheapest, along with those that leave out the value's next characters. */
  offer(paths: Paths, spelt: number, path: Path): void {
    if (path.cost > this.#budget || path.cost >= (paths.get(spelt)?.cost ?? Number.POSITIVE_INFINITY)) return;
    paths.set(spelt, path);
    const next = this.#wanted[spelt];
    if (next) this.offer(paths, spelt + 1, { ...path, cost: path.cost + next.cost });
  }

  extend(from: Paths, link: Link, letter: Letter, found: Sign, into: Paths): void {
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

// Every field of every sample is looked for in the same text.
const signsByText = new WeakMap<Text, Sign[]>();

function signsOf(text: Text): Sign[] {
  const signs =
    signsByText.get(text) ??
    text.letters.map(({ character, line, offset }) => signOf(character, hasSignAt(text.lines[line]!.text, offset)));
  signsByText.set(text, signs);
  return signs;
}

function cheapestPath(text: Text, wanted: Wanted[], budget: number, hint: number): Path | undefined {
  const [search, signs] = [new Search(wanted, budget), signsOf(text)];
  const opening: Paths = new Map();
  search.offer(opening, 0, { cost: 0 });
  const arrived = new Map<number, Paths>();
  const advance = (from: Paths, link: Link): void => {
    const { to } = link;
    const into = arrived.get(to) ?? new Map();
    search.extend(from, link, text.letters[to]!, signs[to]!, into);
    if (into.size > 0) arrived.set(to, into);
  };
  let best: Path | undefined;
  for (const [place, letter] of text.letters.entries()) {
    if (letter.starts) advance(opening, { to: place, space: "never", spaced: false });
    const paths = arrived.get(place);
    if (!paths) continue;
    arrived.delete(place);
    for (const link of letter.links) advance(paths, link);
    const whole = letter.ends ? paths.get(wanted.length) : undefined;
    if (!whole) continue;
    const isBetterPlaced = whole.cost === best?.cost && best.letter!.line < hint && letter.line >= hint;
    if (!best || whole.cost < best.cost || isBetterPlaced) best = whole;
  }
  return best;
}

/** The span nearest to a value, if any is near. Of equals it gives the first from line `hint` on. */
export function nearestSpan(text: Text, value: string, hint = 0): Span | undefined {
  const wanted = wantedOf(value);
  if (wanted.length === 0 || wanted.length > LONGEST_VALUE) return undefined;
  // Most values are there as they stand, and with no budget few paths are held.
  const path =
    cheapestPath(text, wanted, 0, hint) ??
    cheapestPath(text, wanted, Math.min(MOST_BUDGET, BUDGET * wanted.length), hint);
  return path && spanOf(path, text);
}
