/**
 * Tokens by their bytes, in flat arrays. A model's cache makes the garbage collector run at every other token, and a
 * node that is an object would be visited each time.
 */
export class Trie {
  /** Node 0 is the root. The children of a node are those from its `firstChild` up to the next node's. */
  readonly firstChild: Int32Array;
  readonly byte: Uint8Array;
  /** The tokens that end at a node are `sorted[firstToken]` up to `sorted[pastTokens]`; bytes may be spelt twice. */
  readonly firstToken: Int32Array;
  readonly pastTokens: Int32Array;
  readonly sorted: Int32Array;

  /** A spelling has a character for each byte. */
  constructor(tokens: readonly number[], spellings: readonly string[]) {
    const sorted = tokens.toSorted((a, b) =>
      spellings[a] === spellings[b] ? 0 : spellings[a]! < spellings[b]! ? -1 : 1,
    );
    const byteAt = (index: number, depth: number): number => spellings[sorted[index]!]!.charCodeAt(depth);
    const nodes = [{ byte: 0, depth: 0, from: 0, to: sorted.length }];
    const [firstChild, pastTokens]: [number[], number[]] = [[], []];
    for (const { depth, from, to } of nodes) {
      let index = from;
      while (index < to && Number.isNaN(byteAt(index, depth))) index++;
      pastTokens.push(index);
      firstChild.push(nodes.length);
      while (index < to) {
        const child = { byte: byteAt(index, depth), depth: depth + 1, from: index, to: index };
        while (index < to && byteAt(index, depth) === child.byte) child.to = ++index;
        nodes.push(child);
      }
    }
    this.firstChild = Int32Array.from([...firstChild, nodes.length]);
    this.byte = Uint8Array.from(nodes, ({ byte }) => byte);
    this.firstToken = Int32Array.from(nodes, ({ from }) => from);
    this.pastTokens = Int32Array.from(pastTokens);
    this.sorted = Int32Array.from(sorted);
  }

  /** The longest token that the bytes start with. */
  longestAt(bytes: readonly number[]): number | undefined {
    let [node, longest]: [number, number | undefined] = [0, undefined];
    for (const byte of bytes) {
      const child = this.byte.subarray(this.firstChild[node], this.firstChild[node + 1]).indexOf(byte);
      if (child < 0) break;
      node = this.firstChild[node]! + child;
      if (this.pastTokens[node]! > this.firstToken[node]!) longest = this.sorted[this.pastTokens[node]! - 1];
    }
    return longest;
  }
}
