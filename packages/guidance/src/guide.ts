import type { State } from "./automaton/state.ts";
import type { Trie } from "./trie.ts";
import type { Vocabulary } from "./vocabulary.ts";

/** In nats. OCR misreads about one character in a thousand of clean print, so the model must be that much surer. */
export const DEPARTURE_COST = Math.log(1000);
/** Tokens of one value, once it has left the text. */
const LONGEST_FREE_RUN = 128;
// An allowed token must stay above the masked ones whatever the model says of it.
const LOWEST_LOGIT = -1e30;
const LONGEST_DRAFT_BYTES = 48;

type Visit = (token: number, to: State, departs: boolean) => void;

/** What one value's free text makes of the tokens that are not plain. */
interface FreeText {
  state: State;
  closing: [token: number, departs: boolean][];
  banned: number[];
}

/** Visits the tokens that the automaton takes. Its time goes with their number, not the vocabulary's. */
function walk(trie: Trie, start: State, mayDepart: boolean, visit: Visit): void {
  const { firstChild, byte, firstToken, pastTokens, sorted } = trie;
  const descend = (node: number, state: State, departs: boolean): void => {
    for (let index = firstToken[node]!; index < pastTokens[node]!; index++) visit(sorted[index]!, state, departs);
    const fallback = mayDepart ? state.traits.fallback : undefined;
    for (let child = firstChild[node]!; child < firstChild[node + 1]!; child++) {
      const kept = state.moves.get(byte[child]!);
      const to = kept ?? fallback?.moves.get(byte[child]!);
      if (to) descend(child, to, departs || !kept);
    }
  };
  descend(0, start, false);
}

/** One reply under way: which tokens may come next, and which are likely to. It knows no tokenizer and no model. */
export class Guide {
  readonly #vocabulary: Vocabulary;
  readonly #cost: number;
  readonly #bytes: number[] = [];
  #state: State;
  #free: FreeText | undefined;
  #freeRun = 0;
  #ended = false;

  constructor(start: State, vocabulary: Vocabulary, cost = DEPARTURE_COST) {
    this.#state = start;
    this.#vocabulary = vocabulary;
    this.#cost = cost;
  }

  get text(): string {
    return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Uint8Array.from(this.#bytes));
  }

  get done(): boolean {
    return (
      this.#ended || (this.#state.traits.final === true && this.#state.moves.size === 0 && !this.#state.traits.fallback)
    );
  }

  /** Rules out, in place, the tokens that break the form, and lowers by the cost, against the rest, those that leave the text. */
  mask(logits: Float32Array): void {
    const { plain, others, endTokens } = this.#vocabulary;
    const state = this.#state;
    const { fallback, final } = state.traits;
    const mustClose = this.#freeRun >= LONGEST_FREE_RUN;
    const free = (fallback ?? state).takesAnyText && !mustClose ? this.#inFreeText(fallback ?? state) : undefined;
    // Nearly every token may go on in free text. Those stay as they are, and the few that keep to the text gain instead.
    const gain = free && fallback ? this.#cost : 0;
    const [allowed, scores]: [number[], number[]] = [[], []];
    const allow = (token: number, shift: number): void => {
      allowed.push(token);
      scores.push((Number.isNaN(logits[token]) ? LOWEST_LOGIT : Math.max(logits[token]!, LOWEST_LOGIT)) + shift);
    };
    const visit: Visit = (token, to, departs) => {
      if (!mustClose || this.#closes(token, to)) allow(token, departs ? gain - this.#cost : gain);
    };
    for (const [token, departs] of free?.closing ?? []) allow(token, departs ? -this.#cost : 0);
    if (!state.takesAnyText) walk(plain, state, !free, visit);
    if (!free || fallback) walk(others, state, !free, visit);
    if (final || fallback?.traits.final) for (const token of endTokens) allow(token, final ? gain : gain - this.#cost);
    if (allowed.length === 0)
      throw new Error(`the model has no token with which to go on from ${this.text.slice(-40)}`);
    logits.fill(Number.NEGATIVE_INFINITY, free ? this.#vocabulary.size : 0);
    for (const token of free?.banned ?? []) logits[token] = Number.NEGATIVE_INFINITY;
    for (let index = 0; index < allowed.length; index++) logits[allowed[index]!] = scores[index]!;
  }

  #inFreeText(state: State): FreeText {
    if (this.#free?.state === state) return this.#free;
    const { others, notPlain, size } = this.#vocabulary;
    const isAllowed = new Uint8Array(size);
    const closing: FreeText["closing"] = [];
    walk(others, state, true, (token, to, departs) => {
      isAllowed[token] = 1;
      if (departs || to.traits.free !== state.traits.free) closing.push([token, departs]);
    });
    this.#free = { state, closing, banned: notPlain.filter((token) => !isAllowed[token]) };
    return this.#free;
  }

  /** Takes a token that `mask` allowed. */
  push(token: number): void {
    if (this.#vocabulary.endTokens.includes(token)) {
      this.#ended = true;
      return;
    }
    const before = this.#state.traits.free;
    let isSameRun = before !== undefined;
    for (const byte of this.#vocabulary.bytesOf(token)) {
      this.#state = this.#state.after(byte)!;
      this.#bytes.push(byte);
      isSameRun &&= this.#state.traits.free === before;
    }
    this.#freeRun = isSameRun ? this.#freeRun + 1 : 0;
  }

  /** The tokens that probably follow: fixed text, and the rest of the line that a value has started on. */
  draft(): number[] {
    const bytes: number[] = [];
    for (let state = this.#state; bytes.length < LONGEST_DRAFT_BYTES; ) {
      const guess = state.traits.guess?.();
      if (!guess) break;
      for (const byte of guess) state = state.after(byte)!;
      bytes.push(...guess);
    }
    const tokens: number[] = [];
    for (
      let token = this.#vocabulary.longestAt(bytes);
      token !== undefined;
      token = this.#vocabulary.longestAt(bytes)
    ) {
      tokens.push(token);
      bytes.splice(0, this.#vocabulary.bytesOf(token).length);
    }
    return tokens;
  }

  /** Whether a token leaves the free text, or is one more byte of a character that has to be finished first. */
  #closes(token: number, to: State): boolean {
    if (!this.#state.takesAnyText) return this.#vocabulary.bytesOf(token).length === 1;
    return to.traits.free !== this.#state.traits.free;
  }
}
