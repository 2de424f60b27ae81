import { centreOf, type Position, unionOf, type Word } from "@unchart/table";
import type { Character } from "./characters.ts";

/** Where `point` lies from the character's origin: along its baseline, and above it. */
function offsetFrom({ origin, angle }: Character, [x, y]: Position): { along: number; above: number } {
  const [dx, dy] = [x - origin[0], y - origin[1]];
  return { along: dx * Math.cos(angle) - dy * Math.sin(angle), above: -dx * Math.sin(angle) - dy * Math.cos(angle) };
}

/** Ink is about centred in a character's width. */
function gapAfter(last: Character, next: Character): number {
  return offsetFrom(last, next.origin).along - 2 * offsetFrom(last, centreOf(last.box)).along;
}

function continues(run: readonly Character[], next: Character): boolean {
  const [first, last] = [run[0]!, run.at(-1)!];
  const em = Math.max(first.em, next.em);
  if (Math.cos(first.angle - next.angle) < 0.999) return false;
  const isSameSize = Math.min(first.em, next.em) > 0.9 * em;
  if (Math.abs(offsetFrom(first, next.origin).above) > (isSameSize ? 0.3 : 0.6) * em) return false;
  const gap = gapAfter(last, next) / em;
  // Crowded tick labels stand closer than words do, but no space is written between them.
  const isBetweenNumbers = /[\d%]/.test(last.text) && /[\d$−-]/.test(next.text) && next.after !== "space";
  if (isBetweenNumbers && isSameSize) return Math.abs(gap) < 0.2;
  return gap > -0.7 && gap < (next.after === "space" ? 0.9 : 0.7);
}

function textOf(run: readonly Character[]): string {
  const isRaised = (character: Character): boolean =>
    character.em < 0.9 * run[0]!.em && offsetFrom(run[0]!, character.origin).above > 0.2 * run[0]!.em;
  const pieces = run.map((character, index) => {
    const last = run[index - 1];
    if (!last) return character.text;
    if (isRaised(character) && !isRaised(last) && /[\d−+-]/.test(character.text)) return `^${character.text}`;
    return character.after && gapAfter(last, character) > 0.1 * character.em ? ` ${character.text}` : character.text;
  });
  return pieces.join("").replace(/[ﬀ-ﬆ]/g, (ligature) => ligature.normalize("NFKC"));
}

/** Joins characters into runs on one line: a label, a table's cell, a line of a paragraph. */
export function wordsOf(characters: readonly Character[]): Word[] {
  const runs: Character[][] = [];
  for (const character of characters) {
    const run = runs.at(-1);
    if (run && continues(run, character)) run.push(character);
    else runs.push([character]);
  }
  return runs.map((run) => ({
    text: textOf(run),
    box: unionOf(run.map(({ box }) => box)),
    angle: Math.round((run[0]!.angle * 180) / Math.PI) + 0,
    confidence: 1,
  }));
}
