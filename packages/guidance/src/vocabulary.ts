import { Trie } from "./trie.ts";

const NOT_PLAIN = /[\p{Cc}"\\\ufffd]/u;

/** A tokenizer's tokens as bytes. Plain ones are whole characters that can end no value, so free text takes them all. */
export class Vocabulary {
  readonly size: number;
  readonly endTokens: readonly number[];
  readonly notPlain: number[];
  readonly plain: Trie;
  readonly others: Trie;
  readonly #spellings: string[];

  /** Special tokens have no bytes, and are never written. */
  constructor(tokens: readonly (Uint8Array | undefined)[], endTokens: readonly number[]) {
    this.size = tokens.length;
    this.endTokens = endTokens;
    this.#spellings = Array.from(tokens, (bytes, token) =>
      bytes && !endTokens.includes(token) ? Buffer.from(bytes).toString("latin1") : "",
    );
    const all = [...this.#spellings.keys()];
    const isPlain = this.#spellings.map(
      (spelling, token) => spelling && !NOT_PLAIN.test(this.bytesOf(token).toString()),
    );
    this.notPlain = all.filter((token) => !isPlain[token]);
    this.plain = new Trie(
      all.filter((token) => isPlain[token]),
      this.#spellings,
    );
    this.others = new Trie(
      this.notPlain.filter((token) => this.#spellings[token]),
      this.#spellings,
    );
  }

  bytesOf(token: number): Buffer {
    return Buffer.from(this.#spellings[token]!, "latin1");
  }

  /** The longest token that the bytes start with. */
  longestAt(bytes: readonly number[]): number | undefined {
    const found = [this.plain, this.others].flatMap((trie) => trie.longestAt(bytes) ?? []);
    return found.sort((a, b) => this.#spellings[b]!.length - this.#spellings[a]!.length)[0];
  }
}
