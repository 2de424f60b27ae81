export interface Trie {
  /** The tokens that end here. A vocabulary may spell the same bytes twice. */
  tokens: number[];
  children: Map<number, Trie>;
}

const NOT_PLAIN = /[\p{Cc}"\\\ufffd]/u;

function insert(root: Trie, bytes: Uint8Array, token: number): void {
  let node = root;
  for (const byte of bytes) {
    if (!node.children.has(byte)) node.children.set(byte, { tokens: [], children: new Map() });
    node = node.children.get(byte)!;
  }
  node.tokens.push(token);
}

/** A tokenizer's tokens as bytes. Plain ones are whole characters that can end no value, so free text takes them all. */
export class Vocabulary {
  readonly tokens: readonly (Uint8Array | undefined)[];
  readonly endTokens: readonly number[];
  readonly notPlain: number[] = [];
  readonly plain: Trie = { tokens: [], children: new Map() };
  readonly others: Trie = { tokens: [], children: new Map() };

  /** Special tokens have no bytes, and are never written. */
  constructor(tokens: readonly (Uint8Array | undefined)[], endTokens: readonly number[]) {
    this.tokens = tokens;
    this.endTokens = endTokens;
    const decoder = new TextDecoder();
    for (const [token, bytes] of tokens.entries()) {
      const isText = bytes !== undefined && bytes.length > 0 && !endTokens.includes(token);
      const isPlain = isText && !NOT_PLAIN.test(decoder.decode(bytes));
      if (isText) insert(isPlain ? this.plain : this.others, bytes, token);
      if (!isPlain) this.notPlain.push(token);
    }
  }

  /** The longest token that the bytes start with. */
  longestAt(bytes: readonly number[]): number | undefined {
    let longest: number | undefined;
    let nodes = [this.plain, this.others];
    for (const byte of bytes) {
      nodes = nodes.flatMap(({ children }) => children.get(byte) ?? []);
      if (nodes.length === 0) break;
      longest = nodes.flatMap(({ tokens }) => tokens).at(-1) ?? longest;
    }
    return longest;
  }
}
