import type { Character } from "./decode.ts";
import { oddsOfWord } from "./lexicon.ts";
import type { Step } from "./networks.ts";

const BEAM = 40;
const SHORTEST = 3;
/** Above this at every step, a word stands as it was read. */
const SURE = 0.995;

/** The probability of a spelling so far: by paths that end in a blank, and in its last letter. */
type Ends = [blank: number, letter: number];

/** The likeliest spellings of these steps, each with its probability over all the ways to align it. */
function spellingsOf(steps: readonly Step[]): Map<string, number> {
  let beam: [string, Ends][] = [["", [1, 0]]];
  for (const step of steps) {
    const next = new Map<string, Ends>();
    const add = (text: string, end: 0 | 1, probability: number): void => {
      if (!next.has(text)) next.set(text, [0, 0]);
      next.get(text)![end] += probability;
    };
    for (const [text, [blank, letter]] of beam) {
      for (const [character, probability] of step) {
        const isRepeat = text.endsWith(character);
        if (character.trim() === "") add(text, 0, (blank + letter) * probability);
        else add(text + character, 1, (isRepeat ? blank : blank + letter) * probability);
        if (character.trim() !== "" && isRepeat) add(text, 1, letter * probability);
      }
    }
    beam = [...next].sort(([, a], [, b]) => b[0] + b[1] - a[0] - a[1]).slice(0, BEAM);
  }
  return new Map(beam.map(([text, [blank, letter]]) => [text, blank + letter]));
}

/**
 * The word that these characters spell, given that English words are likelier than other strings.
 * Only spellings that the recogniser itself finds plausible compete, so a name that is plainly printed stands.
 */
export function proofread(word: readonly Character[], steps: readonly Step[]): string {
  const read = word.map(({ text }) => text).join("");
  const isWordLike = word.length >= SHORTEST && /\p{Ll}{2}/u.test(read) && !/\d$/.test(read);
  if (!isWordLike || steps.every((step) => step.some(([, probability]) => probability > SURE)) || oddsOfWord(read) > 1)
    return read;
  const weighed = [...spellingsOf(steps)].map(([text, probability]) => {
    // Short strings are often words by chance, and often abbreviations.
    const odds = oddsOfWord(text) ** Math.min(1, (text.length - 2) / 4);
    return { text, weight: probability * odds, isWord: odds > 1 };
  });
  const [best] = weighed.sort((a, b) => b.weight - a.weight);
  return best?.isWord ? best.text : read;
}

/** A run of letters as the common words that make it up, cut only where a space could be. Itself if there are none. */
export function partedIntoWords(text: string, mayCutAt: (index: number) => boolean): string {
  const isCommon = (word: string): boolean => oddsOfWord(word) >= (word.length > 3 ? 60 : 300);
  const from = (start: number): string[] | undefined => {
    if (isCommon(text.slice(start))) return [text.slice(start)];
    for (let end = text.length - 2; end >= start + 2; end--) {
      const rest = mayCutAt(end) && isCommon(text.slice(start, end)) && from(end);
      if (rest) return [text.slice(start, end), ...rest];
    }
    return undefined;
  };
  return (text.length >= 6 && text.length <= 40 && oddsOfWord(text) === 1 && from(0)?.join(" ")) || text;
}
