import type { Character, Step } from "./decode.ts";
import { oddsOfSpelling, oddsOfWord } from "./lexicon.ts";
import { spellingsOf } from "./spellings.ts";

const SHORTEST = 3;
/** Above this at every step, a word stands as it was read. */
const SURE = 0.995;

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
    const odds = oddsOfSpelling(text);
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
