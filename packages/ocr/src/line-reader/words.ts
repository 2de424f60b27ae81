import { sum } from "@unchart/table";
import type { Step } from "../decode.ts";
import { oddsOfSpelling } from "../lexicon.ts";
import { spellingsOf } from "../spellings.ts";

export interface Guess {
  text: string;
  /** How probably the whole word is right, and rightly parted from the last. */
  probability: number;
}

const CYRILLIC = /\p{Script=Cyrillic}/u;
const ODDS_OF_STRAY = 0.02;

function spaceIn(step: Step): number {
  return step.find(([character]) => character === " ")?.[1] ?? 0;
}

function oddsOf(spelling: string): number {
  return (spelling.match(/[\p{L}\d]+/gu) ?? []).reduce((odds, word) => Math.max(odds, oddsOfSpelling(word)), 1);
}

/** The likeliest spelling of one word's steps, given that English words are likelier than other strings. */
function guessOf(steps: readonly Step[]): Guess {
  const spellings = [...spellingsOf(steps)];
  const unlisted = Math.max(0, 1 - sum(spellings.map(([, probability]) => probability)));
  // A plain reading needs no word list, which then need not be loaded.
  const isPlain = spellings[0]![1] > 0.99;
  const weights = spellings.map(([text, probability]) => probability * (isPlain ? 1 : oddsOf(text)));
  const best = Math.max(...weights);
  return { text: spellings[weights.indexOf(best)]![0], probability: best / (sum(weights) + unlisted) };
}

/** Many Cyrillic letters look like Latin ones, so one or two of them in a line are likelier to be those. */
function withoutStrayCyrillic(steps: readonly Step[]): readonly Step[] {
  const shares = steps.map((step) => sum(step.map(([character, share]) => (CYRILLIC.test(character) ? share : 0))));
  if (sum(shares) === 0 || sum(shares) > 3) return steps;
  return steps.map((step, i) => {
    const total = 1 - (1 - ODDS_OF_STRAY) * shares[i]!;
    return step.map(([character, share]) => [
      character,
      (CYRILLIC.test(character) ? ODDS_OF_STRAY * share : share) / total,
    ]);
  });
}

/** Parts the line reader's steps at its spaces, and spells each word. */
export function wordsIn(seen: readonly Step[]): Guess[] {
  const steps = withoutStrayCyrillic(seen);
  const words: Guess[] = [];
  let [start, spacing] = [0, 1];
  const endAt = (end: number): void => {
    const { text, probability } = guessOf(steps.slice(start, end));
    if (text) words.push({ text, probability: probability * spacing });
  };
  for (let from = 0; from < steps.length; from++) {
    // A space may be spread over a few steps.
    let to = from;
    while (to < steps.length && spaceIn(steps[to]!) > 0.02) to++;
    const space = Math.min(1, sum(steps.slice(from, to).map(spaceIn)));
    if (space > 0.5) {
      const cut = steps
        .slice(from, to)
        .reduce((best, step, i) => (spaceIn(step) > spaceIn(steps[best]!) ? from + i : best), from);
      endAt(cut);
      [start, spacing] = [cut, space];
    } else spacing *= 1 - space;
    from = to;
  }
  endAt(steps.length);
  return words;
}
