import { median } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import type { Look } from "../../pixels/look.ts";
import { colourOn } from "../ground.ts";
import { type Bar, barOf, coreOf } from "./bar.ts";
import { type Lane, middleOfLane, widthOfLane } from "./lanes.ts";
import { skylineOf } from "./skyline.ts";

const STEM_CONTRAST = 60;
/** Between dark walls, compression can wash a paler fill out altogether. */
const PALEST_FILL = 80;
const PATTERN_CONTRAST = 70;
/** How many levels of ink it takes to outweigh an empty one beneath them. */
const WEIGHT_OF_EMPTINESS = 3;

/**
 * Cuts a series' bars down to their own ends. A lane reaches higher when an error bar's cap, a line or text shuts in the
 * space between a bar's taller neighbours.
 */
export function withoutShutIns(bars: readonly Bar[], fill: Look): Bar[] {
  const width = median(bars.map(widthOfLane));
  const lowered = (bar: Bar, height = bar.height): Bar => (height < bar.height ? barOf({ ...bar, height }) : bar);
  const uncapped = bars.map((bar) => lowered(bar, heightUnderCap(bar, width)));
  const gaps = uncapped.map((bar) => emptyStretches(bar, fill));
  // A pattern has gaps of its own.
  const ownGap = Math.max(
    0,
    ...gaps.flatMap((own, index) =>
      own.filter(([, to]) => fill.grain > 0 && to < 0.5 * uncapped[index]!.height).map(([from, to]) => to - from),
    ),
  );
  return uncapped.map((bar, index) => {
    const skyline = skylineOf(bar.ground);
    const walls = Math.min(skyline[Math.floor(bar.left) - 2]!, skyline[Math.ceil(bar.right) + 1]!);
    const shut = gaps[index]!.filter(
      ([from, to]) => from > bar.ground.canvas.rule && from < walls && to - from > 1.3 * ownGap + 1,
    );
    let [end, emptied] = [bar.height, 0];
    for (const [from, to] of shut.reverse()) {
      emptied += to - from;
      if (WEIGHT_OF_EMPTINESS * emptied > end - from - emptied) [end, emptied] = [from, 0];
    }
    return end < bar.height - 2 ? lowered(bar, end) : bar;
  });
}

/** The stretches of levels in which a bar shows nothing but, perhaps, a stem. None for a bar that is meant to be blank. */
function emptyStretches(bar: Bar, fill: Look): [from: number, to: number][] {
  const { background, rule } = bar.ground.canvas;
  const strength = Math.min(...[bar.bodies[0] ?? fill, fill].map(({ colour }) => distance(colour, background)));
  if (fill.grain === 0 && strength < PALEST_FILL) return [];
  const least = fill.grain > 0 ? PATTERN_CONTRAST : strength / 2;
  const { left, right } = coreOf(bar);
  const core = Array.from({ length: Math.max(1, Math.round(right - left)) }, (_, step) => left + step + 0.5);
  const flanks = core.filter((x) => Math.abs(x - middleOfLane(bar)) > Math.min(rule, widthOfLane(bar) / 6));
  const columns = flanks.length > 0 ? flanks : core;
  const stretches: [number, number][] = [];
  for (let level = 0; level < bar.height; level++) {
    if (columns.some((x) => distance(colourOn(bar.ground, x, level), background) > least)) continue;
    const last = stretches.at(-1);
    if (last?.[1] === level) last[1]++;
    else stretches.push([level, level + 1]);
  }
  return stretches;
}

/**
 * The height of a bar whose lane reaches up to its error bar's cap, as when the cap all but touches the neighbours.
 * A cap is narrower than the bars' `width`, and a stem with blank space on either side leads down from it to the end.
 */
function heightUnderCap(lane: Lane, width: number): number | undefined {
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
  const isInk = (x: number, level: number): boolean => contrastAt(x, level) > Math.max(STEM_CONTRAST, 0.6 * strongest);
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
    const isBare = [-1, 1].every((side) => contrastAt(stem + side * (rule + 1), level) < STEM_CONTRAST);
    if (hasGap && !isBare && armAt(level - 1) <= cap && armAt(level - 2) <= cap) return undefined;
    hasGap ||= isBare;
  }
  return undefined;
}
