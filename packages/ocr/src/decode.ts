import { sum } from "@unchart/table";

/** The characters that a network finds plausible at one place along a crop. "" is "nothing new here". */
export type Step = [character: string, probability: number][];

export interface Character {
  text: string;
  /** Where it stands, as a share of the crop's width. */
  at: number;
  probability: number;
  /** How strongly the recogniser suspects a space before it. */
  space: number;
}

const PLAUSIBLE = 0.0005;
const ALPHABETIC = /^[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Sc} -~°±µ×·‰≤≥≈∞√→↑↓†‡§®©–—’]*$/u;
// PP-OCR learned mostly Chinese, and offers it for any smudge.
const OTHER_SCRIPT_PRIOR = 0.15;
const LOOKALIKES: Record<string, string> = { o: "0", O: "0", l: "1", I: "1", "|": "1", 一: "-", "—": "-", "–": "-" };

/** Characters of one shape. Doubt between them is no doubt that there is a character. */
const TWINS = ["0oO", "1lI", "cC", "sS", "vV", "wW", "xX", "zZ"];

/** Parts a network's scores, one for each of its classes at each step, into steps. */
export function stepsOf(scores: Float32Array, classes: readonly string[]): Step[] {
  const steps: Step[] = [];
  for (let start = 0; start < scores.length; start += classes.length) {
    const step: Step = [];
    for (let i = 0; i < classes.length; i++) {
      if (scores[start + i]! > PLAUSIBLE) step.push([classes[i]!, scores[start + i]!]);
    }
    steps.push(step);
  }
  return steps;
}

function candidatesOf(step: Step, alphabet: string | undefined): Map<string, number> {
  const candidates = new Map<string, number>();
  for (const [raw, probability] of step) {
    let text = /[\uff01-\uff5e]/.test(raw) ? raw.normalize("NFKC") : raw.replace("△", "Δ");
    if (alphabet && !alphabet.includes(text)) text = LOOKALIKES[text] ?? text;
    if (text === " ") text = "";
    if (!alphabet || alphabet.includes(text)) candidates.set(text, (candidates.get(text) ?? 0) + probability);
  }
  return candidates;
}

function likeliest(candidates: Map<string, number>, otherScripts: number): [string, number] {
  let [best, bestScore] = ["", 0];
  for (const [text, probability] of candidates) {
    const score = ALPHABETIC.test(text) ? probability : probability * otherScripts;
    if (score > bestScore) [best, bestScore] = [text, score];
  }
  const twins = TWINS.find((shapes) => best !== "" && shapes.includes(best)) ?? [best];
  return [best, Math.min(1, sum([...twins].map((text) => candidates.get(text) ?? 0)))];
}

/** The best path through the recogniser's steps, without spaces, which it reports too seldom to be taken as read. */
export function decode(steps: readonly Step[], alphabet?: string): Character[] {
  const isOtherScript = steps.some((step) => step.some(([text, p]) => p > 0.9 && /\p{Lo}/u.test(text)));
  const characters: Character[] = [];
  let [previous, space] = ["", 0];
  steps.forEach((step, index) => {
    const [text, probability] = likeliest(candidatesOf(step, alphabet), isOtherScript ? 1 : OTHER_SCRIPT_PRIOR);
    space = Math.max(space, step.find(([character]) => character === " ")?.[1] ?? 0);
    const last = characters.at(-1);
    if (text !== "" && text === previous && last) {
      last.probability = Math.max(last.probability, probability);
      last.at += 0.5 / steps.length;
    } else if (text !== "") {
      characters.push({ text, at: (index + 0.5) / steps.length, probability, space });
      space = 0;
    }
    previous = text;
  });
  return characters;
}
