import { centreOf, distanceBetween, type LayerWord, type Position, turned, unionOf } from "@unchart/table";
import type { Character } from "./characters.ts";

/** Their usual height, as a share of the font's size. */
const CAPITALS = 0.7;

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
  // The letters of a ligature share one place.
  if (distanceBetween(last.origin, next.origin) < 0.001 * em) return true;
  const gap = gapAfter(last, next) / em;
  // Crowded tick labels stand closer than words do, but no space is written between them.
  const isBetweenNumbers = /[\d%]/.test(last.text) && /[\d$−-]/.test(next.text) && next.after !== "space";
  if (isBetweenNumbers && isSameSize) return Math.abs(gap) < 0.2;
  return gap > -0.7 && gap < (next.after === "space" ? 0.9 : 0.7);
}

function isSpaced(last: Character, next: Character): boolean {
  return next.after !== undefined && gapAfter(last, next) > (next.after === "space" ? 0.04 : 0.1) * next.em;
}

function textOf(run: readonly Character[]): string {
  const isRaised = (character: Character): boolean =>
    character.em < 0.9 * run[0]!.em && offsetFrom(run[0]!, character.origin).above > 0.2 * run[0]!.em;
  const pieces = run.map((character, index) => {
    const last = run[index - 1];
    if (!last) return character.text;
    if (isRaised(character) && !isRaised(last) && /[\d−+-]/.test(character.text)) return `^${character.text}`;
    return isSpaced(last, character) ? ` ${character.text}` : character.text;
  });
  return pieces.join("").replace(/[ﬀ-ﬆ]/g, (ligature) => ligature.normalize("NFKC"));
}

function wordOf(run: readonly Character[]): LayerWord {
  const [first, last] = [run[0]!, run.at(-1)!];
  const degrees = (first.angle * 180) / Math.PI;
  const [x, y] = turned(
    [offsetFrom(first, last.origin).along / 2 + offsetFrom(last, centreOf(last.box)).along, -0.5 * CAPITALS * first.em],
    -degrees,
  );
  return {
    text: textOf(run),
    box: unionOf(run.map(({ box }) => box)),
    angle: Math.round(degrees) + 0,
    confidence: 1,
    colour: first.colour,
    centre: [first.origin[0] + x, first.origin[1] + y],
    height: CAPITALS * first.em,
  };
}

/** Some programs write the exponents of a log axis apart from their tens, and higher than a superscript stands. */
function withPowersJoined(runs: readonly Character[][]): Character[][] {
  const reads = (run: readonly Character[], form: RegExp): boolean => run.length <= 3 && form.test(textOf(run));
  const exponents = runs.filter((run) => reads(run, /^[-−+]?\d+$/));
  const taken = new Set<readonly Character[]>();
  const joined = runs.map((run) => {
    const isPower = ([first]: readonly Character[]): boolean => {
      const [last, { em }] = [run.at(-1)!, run[0]!];
      const above = offsetFrom(last, first!.origin).above / em;
      return first!.em < 0.9 * em && above > 0.2 && above < 0.9 && Math.abs(gapAfter(last, first!)) < 0.4 * em;
    };
    const exponent = reads(run, /^10$/) ? exponents.find(isPower) : undefined;
    if (exponent) taken.add(exponent);
    return exponent ? [...run, ...exponent] : run;
  });
  return joined.filter((run) => !taken.has(run));
}

/** Joins characters into runs on one line: a label, a table's cell, a line of a paragraph. */
export function wordsOf(characters: readonly Character[]): LayerWord[] {
  const runs: Character[][] = [];
  for (const character of characters) {
    const run = runs.at(-1);
    if (run && continues(run, character)) run.push(character);
    else runs.push([character]);
  }
  return withPowersJoined(runs).map((run) => {
    const starts = run.flatMap((character, index) =>
      index === 0 || isSpaced(run[index - 1]!, character) ? index : [],
    );
    const parts = starts.length > 1 ? starts.map((start, i) => wordOf(run.slice(start, starts[i + 1]))) : undefined;
    return { ...wordOf(run), parts };
  });
}
