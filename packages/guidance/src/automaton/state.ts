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
  /** The bytes that most likely follow. A state with one move needs none. */
  guess?: () => Uint8Array | undefined;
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

export type Way = readonly [bytes: Uint8Array, to: State];

const encoder = new TextEncoder();

export function bytesOf(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Moves along ways of which none starts with another. `fallback` keeps in step with them. */
export function fork(ways: readonly Way[], fallback?: State): Map<number, State> {
  const byFirst = new Map<number, Way[]>();
  for (const [bytes, to] of ways) byFirst.set(bytes[0]!, [...(byFirst.get(bytes[0]!) ?? []), [bytes.subarray(1), to]]);
  const stateFor = (byte: number, rests: readonly Way[]): State => {
    if (rests[0]![0].length === 0) return rests[0]![1];
    const onward = fallback?.moves.get(byte);
    return new State(() => fork(rests, onward), { fallback: onward, guess: () => rests[0]![0] });
  };
  return new Map([...byFirst].map(([byte, rests]) => [byte, stateFor(byte, rests)]));
}

/** One of these texts, of which the first is the likeliest. */
export function oneOf(...ways: [text: string, to: State][]): State {
  return new State(() => fork(ways.map(([text, to]) => [bytesOf(text), to])), { guess: () => bytesOf(ways[0]![0]) });
}

export const END = new State(() => new Map(), { final: true });
