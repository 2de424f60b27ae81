import type { Step } from "./decode.ts";

const BEAM = 40;
const NEGLIGIBLE = 1e-5;

/** The probability of a spelling so far: by paths that end in a blank, and in its last letter. */
type Ends = [blank: number, letter: number];

/** The likeliest spellings of these steps, each with its probability over all the ways to align it. */
export function spellingsOf(steps: readonly Step[]): Map<string, number> {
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
    const ranked = [...next].sort(([, a], [, b]) => b[0] + b[1] - a[0] - a[1]).slice(0, BEAM);
    beam = ranked.filter(([, [blank, letter]], rank) => rank === 0 || blank + letter > NEGLIGIBLE);
  }
  return new Map(beam.map(([text, [blank, letter]]) => [text, blank + letter]));
}
