import type { Text } from "./letters.ts";

/** Every place in the text at which the characters so far may stand. A place is held once, however it was reached. */
export class Match {
  readonly #text: Text;
  /** The letters just written; or, at the start and after a space, those that may come next. */
  readonly #places: ReadonlySet<number>;
  readonly #isBefore: boolean;
  #next: Map<string, Match> | undefined;

  private constructor(text: Text, places: ReadonlySet<number>, isBefore: boolean) {
    this.#text = text;
    this.#places = places;
    this.#isBefore = isBefore;
  }

  static start(text: Text): Match {
    return new Match(text, new Set(text.letters.flatMap(({ starts }, place) => (starts ? place : []))), true);
  }

  /** Whether the characters so far are a whole span. */
  get isSpan(): boolean {
    return !this.#isBefore && [...this.#places].some((place) => this.#text.letters[place]!.ends);
  }

  /** How the text itself goes on at the first of the places; nothing at the end of its line. */
  get likeliest(): string | undefined {
    const { letters } = this.#text;
    const [place] = this.#places;
    if (place === undefined) return undefined;
    const { character, line, links } = letters[place]!;
    if (this.#isBefore) return character;
    const [link] = links;
    if (!link || letters[link.to]!.line !== line) return undefined;
    return link.spaced ? " " : letters[link.to]!.character;
  }

  get next(): ReadonlyMap<string, Match> {
    this.#next ??= this.#expand();
    return this.#next;
  }

  #expand(): Map<string, Match> {
    const { letters } = this.#text;
    const reached = new Map<string, Set<number>>();
    const reach = (place: number, character = letters[place]!.character): void => {
      reached.set(character, (reached.get(character) ?? new Set<number>()).add(place));
    };
    for (const place of this.#places) {
      if (this.#isBefore) reach(place);
      for (const { to, space } of this.#isBefore ? [] : letters[place]!.links) {
        if (space !== "always") reach(to);
        if (space !== "never") reach(to, " ");
      }
    }
    return new Map(
      [...reached].map(([character, places]) => [character, new Match(this.#text, places, character === " ")]),
    );
  }
}
