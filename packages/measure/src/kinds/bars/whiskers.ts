import type { Colour } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { colourOn } from "../ground.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";
import type { Segment } from "./segment.ts";

const CONTRAST = 60;

/** The heights at which the error bar on a segment's end stops. One that shows on one side only starts at the end. */
export function whiskerOf({ bar, from, to }: Pick<Segment, "bar" | "from" | "to">): [number, number] | undefined {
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
  const next = bar.bodies.find((body) => body.to > above + rule && body.from > to - rule);
  if (!next && bar.height > above + rule) return undefined;
  const outer = stemLength(above, 1, next?.colour ?? background);
  if (outer <= rule || above + outer >= ground.levels || (next && above + outer >= next.to)) return undefined;
  const inner = stemLength(below, -1, bar.bodies.findLast((body) => body.from < to - 1)?.colour ?? profile[0]!);
  return [inner > rule ? below - inner + 1.5 : to, above + outer - 0.5];
}
