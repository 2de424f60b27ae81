import { distance } from "../../pixels/colour.ts";
import type { Profile } from "../../pixels/profile.ts";
import type { Canvas } from "../canvas.ts";

/** Levels of a bar whose rows are not of one colour: a pattern fills its width, while a label leaves its sides clear. */
export interface Stretch {
  from: number;
  to: number;
  kind: "pattern" | "label";
}

const STRAY = 60;

/** `walks` are the columns that `profile` is the median of. */
export function stretchesOf(walks: readonly Profile[], profile: Profile, { rule, background }: Canvas): Stretch[] {
  const isStray = (colours: Profile, level: number): boolean =>
    colours[level] !== profile[level] && distance(colours[level]!, profile[level]!) > STRAY;
  const runs: number[][] = [];
  let isMixed = false;
  for (const level of profile.keys()) {
    if (profile[level] !== profile[level - 1]) isMixed = walks.some((colours) => isStray(colours, level));
    if (!isMixed) continue;
    const last = runs.at(-1)?.at(-1) ?? Number.NEGATIVE_INFINITY;
    const isUnbroken =
      level - last <= 3 * rule &&
      profile.slice(last + 1, level).every((colour) => distance(colour, background) < STRAY);
    if (isUnbroken) runs.at(-1)!.push(level);
    else runs.push([level]);
  }
  return runs.flatMap((levels): Stretch[] => {
    const [from, to] = [levels[0]!, levels.at(-1)! + 1];
    if (to - from <= 2 * rule) return [];
    const [first, last] = [walks[0]!, walks.at(-1)!];
    const clear = levels.filter((level) => distance(first[level]!, last[level]!) < STRAY / 2).length;
    if (walks.length > 4 && clear > 0.9 * levels.length && to - from < 20 * rule) return [{ from, to, kind: "label" }];
    // An error bar or a grid line keeps to its own column.
    const marked = walks.filter((colours) => levels.filter((level) => isStray(colours, level)).length > 1);
    return marked.length > 0.4 * walks.length ? [{ from, to, kind: "pattern" }] : [];
  });
}
