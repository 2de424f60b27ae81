import type { Colour } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { colourOn } from "../ground.ts";
import { type Lane, middleOfLane, widthOfLane } from "./lanes.ts";
import type { Segment } from "./segment.ts";

const CONTRAST = 60;

/** The heights at which the error bar on a segment's end stops. One that shows on one side only starts at the end. */
export function whiskerOf({ bar, from, to }: Segment): [number, number] | undefined {
  const { ground, profile } = bar;
  const { rule, background } = ground.canvas;
  const reach = Math.min(rule, widthOfLane(bar) / 4);
  const stemLength = (start: number, step: number, around: Colour): number => {
    let longest = 0;
    for (let x = middleOfLane(bar) - reach; x <= middleOfLane(bar) + reach; x++) {
      let level = start;
      while (level > from && level < ground.levels && distance(colourOn(ground, x, level), around) > CONTRAST)
        level += step;
      longest = Math.max(longest, Math.abs(level - start));
    }
    return longest;
  };
  const [above, below] = [Math.ceil(to) + 1, Math.floor(to) - 2];
  const outer = stemLength(above, 1, background);
  if (outer <= rule || above + outer >= ground.levels) return undefined;
  const inner = stemLength(below, -1, bar.bodies.at(-1)?.colour ?? profile[0]!);
  return [inner > rule ? below - inner + 1.5 : to, above + outer - 0.5];
}

/**
 * The height of a bar whose lane reaches up to its error bar's cap, as when the cap all but touches the neighbours.
 * A cap is narrower than the bars' `width`, and a stem with blank space on either side leads down from it to the end.
 */
export function heightUnderCap(lane: Lane, width: number): number | undefined {
  const { ground, height } = lane;
  const { rule, background } = ground.canvas;
  if (width < 4 * rule) return undefined;
  const contrastAt = (x: number, level: number): number => distance(colourOn(ground, x, level), background);
  const top = Math.ceil(height) - 1;
  const reach = Math.floor(width / 4);
  const columns = Array.from({ length: 2 * reach + 1 }, (_, step) => middleOfLane(lane) - reach + step);
  const strengths = columns.map((x) => Math.min(...[1, 2, 3].map((down) => contrastAt(x, top - down))));
  const strongest = Math.max(...strengths);
  const stem = columns[strengths.indexOf(strongest)]!;
  const isInk = (x: number, level: number): boolean => contrastAt(x, level) > Math.max(CONTRAST, 0.6 * strongest);
  const armAt = (level: number): number => {
    let arm = 0;
    while (arm < width && isInk(stem - arm, level) && isInk(stem + arm, level)) arm++;
    return arm;
  };
  const cap = Math.max(...[1, 0, -1].map((step) => armAt(top + step)));
  if (cap <= rule || cap > 0.45 * width) return undefined;
  let hasGap = false;
  for (let level = top - 1; level > rule && isInk(stem, level); level--) {
    if (armAt(level) > Math.max(cap, 0.4 * width)) return hasGap ? level + 1 : undefined;
    const isBare = [-1, 1].every((side) => contrastAt(stem + side * (rule + 1), level) < CONTRAST);
    if (hasGap && !isBare && armAt(level - 1) <= cap && armAt(level - 2) <= cap) return undefined;
    hasGap ||= isBare;
  }
  return undefined;
}
