import type { Match } from "../text/match.ts";
import { bytesOf, fork, type Moves, State, type Way } from "./state.ts";

/** A place in a reply where the model writes a value or a label. */
export interface Slot {
  /** Inside a JSON string, where quotes and backslashes are escaped. */
  quoted: boolean;
  /** The characters that end it, and what follows each. With none, the reply ends with the slot. */
  closers?(): [character: string, to: State][];
  /** Whether it may be empty, or start with a digit or a sign and go on freely, at no cost. */
  numbersAreFree?: boolean;
}

function range(first: number, last: number, to: State): [number, State][] {
  return Array.from({ length: last - first + 1 }, (_, step) => [first + step, to]);
}

function closingWays({ closers }: Slot): Way[] {
  return (closers?.() ?? []).map(([character, to]) => [bytesOf(character), to]);
}

/** Any well-formed UTF-8 without control characters. */
function freeText(slot: Slot): State {
  const free = (): State => between;
  const within = (moves: [number, State][]): State => new State(() => new Map(moves), { free });
  const expand = (): Moves => {
    const oneMore = within(range(0x80, 0xbf, between));
    const twoMore = within(range(0x80, 0xbf, oneMore));
    const moves = new Map([
      ...range(0x20, 0x7e, between),
      ...range(0xc2, 0xdf, oneMore),
      ...range(0xe1, 0xef, twoMore),
      ...range(0xf1, 0xf3, within(range(0x80, 0xbf, twoMore))),
      [0xe0, within(range(0xa0, 0xbf, oneMore))],
      [0xed, within(range(0x80, 0x9f, oneMore))],
      [0xf0, within(range(0x90, 0xbf, twoMore))],
      [0xf4, within(range(0x80, 0x8f, twoMore))],
    ]);
    if (slot.quoted) moves.set(0x5c, within(bytesOf('"\\').map((byte) => [byte, between])));
    return new Map([...moves, ...fork(closingWays(slot))]);
  };
  const between: State = new State(expand, { free, final: !slot.closers });
  return between;
}

export function spelled(character: string, quoted: boolean): string {
  return quoted && (character === '"' || character === "\\") ? `\\${character}` : character;
}

/** Any span of the text at no cost, and any other text at the cost of departing from it once. */
export function slotState(start: Match, slot: Slot): State {
  const fallback = freeText(slot);
  const stateAt = (match: Match): State => {
    const isStart = match === start;
    const expand = (): Moves => {
      const onward = [...match.next].map(
        ([character, next]): Way => [bytesOf(spelled(character, slot.quoted)), stateAt(next)],
      );
      const isOpen = isStart && slot.numbersAreFree;
      const moves = fork([...onward, ...(match.isSpan || isOpen ? closingWays(slot) : [])], fallback);
      for (const byte of isOpen ? bytesOf("0123456789-") : []) moves.set(byte, fallback);
      return moves;
    };
    const guess = (): readonly number[] | undefined => {
      const { likeliest } = match;
      return likeliest ? bytesOf(spelled(likeliest, slot.quoted)) : closingWays(slot)[0]?.[0];
    };
    return new State(expand, {
      fallback,
      guess: isStart ? undefined : guess,
      opensSlot: isStart,
      final: fallback.traits.final && (isStart || match.isSpan),
    });
  };
  return stateAt(start);
}
