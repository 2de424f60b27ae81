export type Moves = ReadonlyMap<number, State>;

export interface Traits {
  /** The reply may end here. */
  final?: boolean;
  /** Takes over, at a cost, when a byte has no move here. */
  fallback?: State | undefined;
  /** A value or a label starts here. */
  opensSlot?: boolean;
  /** Set in free text: the state between its characters, where any plain token may follow. */
  free?: () => State;
  /** The bytes that most likely follow. */
  guess?: () => readonly number[] | undefined;
}

/** A state of an automaton over bytes. Its moves are worked out when they are first needed. */
export class State {
  readonly traits: Traits;
  readonly #expand: () => Moves;
  #moves: Moves | undefined;

  constructor(expand: () => Moves, traits: Traits = {}) {
    this.#expand = expand;
    this.traits = traits;
  }

  get moves(): Moves {
    this.#moves ??= this.#expand();
    return this.#moves;
  }

  get takesAnyText(): boolean {
    return this.traits.free?.() === this;
  }

  after(byte: number): State | undefined {
    return this.moves.get(byte) ?? this.traits.fallback?.moves.get(byte);
  }
}

export type Way = readonly [bytes: readonly number[], to: State];

export function bytesOf(text: string): number[] {
  return text.length === 1 && text < "\x80" ? [text.charCodeAt(0)] : [...Buffer.from(text)];
}

/** Moves along ways of which none starts with another, from their byte at `depth`. `fallback` keeps in step. */
export function fork(ways: readonly Way[], fallback?: State, depth = 0): Map<number, State> {
  const moves = new Map<number, State>();
  for (const [bytes, to] of ways) {
    const byte = bytes[depth]!;
    if (bytes.length === depth + 1) moves.set(byte, to);
    if (moves.has(byte)) continue;
    const onward = fallback?.moves.get(byte);
    const expand = (): Moves =>
      fork(
        ways.filter(([other]) => other[depth] === byte),
        onward,
        depth + 1,
      );
    moves.set(byte, new State(expand, { fallback: onward, guess: () => bytes.slice(depth + 1) }));
  }
  return moves;
}

/** One of these texts, of which the first is the likeliest. */
export function oneOf(...ways: [text: string, to: State][]): State {
  return new State(() => fork(ways.map(([text, to]) => [bytesOf(text), to])), { guess: () => bytesOf(ways[0]![0]) });
}

export const END = new State(() => new Map(), { final: true });
