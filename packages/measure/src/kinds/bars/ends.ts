import { listOf } from "@unchart/table";
import { distance } from "../../pixels/colour.ts";
import { type Look, lookOf, usualLook } from "../../pixels/look.ts";
import { colourOn } from "../ground.ts";
import { type Bar, barOf, boxOf, coreOf } from "./bar.ts";
import { type Lane, middleOfLane, widthOfLane } from "./lanes.ts";
import { ruleAt, skylineOf } from "./skyline.ts";
import { whiskerOf } from "./whiskers.ts";

type Stretch = [from: number, to: number];

const LINE_CONTRAST = 50;
const PATTERN_CONTRAST = 70;
/** Between dark walls, compression can wash a paler fill out altogether. */
const PALEST_FILL = 80;
/** How many levels of ink it takes to outweigh an empty one beneath them. */
const WEIGHT_OF_EMPTINESS = 3;

const contrastAt = ({ ground }: Lane, x: number, level: number): number =>
  distance(colourOn(ground, x, level), ground.canvas.background);

const columnsOf = ({ left, right }: Lane): number[] =>
  listOf(Math.max(1, Math.round(right - left)), (step) => left + step + 0.5);

/** How high the skyline is on each side of a lane. */
function neighboursOf({ ground, left, right }: Lane): number[] {
  return [Math.floor(left) - 2, Math.ceil(right) + 1].map((x) => skylineOf(ground)[x] ?? 0);
}

/** The contrast of the faintest pixel on the way across a lane. */
function faintestAt(lane: Lane, level: number): number {
  const columns = columnsOf(lane);
  return Math.min(...(columns.length > 4 ? columns.slice(1, -1) : columns).map((x) => contrastAt(lane, x, level)));
}

/** The contrast of a line across the whole lane, if it is more than a grid line. */
function crossingAt(lane: Lane, level: number): number {
  const contrast = faintestAt(lane, level);
  return contrast > ruleAt(lane.ground, level) + LINE_CONTRAST ? contrast : 0;
}

/** True when both neighbours reach as high as the lane, so that it may hold more than the bar. */
export function isHemmedIn(lane: Lane): boolean {
  return Math.min(...neighboursOf(lane)) > lane.height - 3;
}

/**
 * Moves a series' bars to their own ends. A lane is too high where a cap, a line or text shuts in the space between taller
 * neighbours, and too low where an outline is too faint to keep the sky out.
 */
export function withOwnEnds(bars: readonly Bar[]): Bar[] {
  const fill = usualLook(bars.map(lookAtFoot));
  const gaps = bars.map((bar) => (fill.grain > 0 || isHemmedIn(bar) ? emptyStretches(bar, fill) : []));
  // A pattern has gaps of its own.
  const ownGaps = bars.flatMap(({ height }, index) =>
    gaps[index]!.filter(([, to]) => fill.grain > 0 && to < height / 2),
  );
  const ownGap = Math.max(0, ...ownGaps.map(([from, to]) => to - from));
  const endOf = (bar: Bar, index: number): number | undefined => {
    const isBlank = fill.grain === 0 && distance(fill.colour, bar.ground.canvas.background) < PALEST_FILL;
    const wide = gaps[index]!.filter(([from, to]) => to - from > 1.3 * ownGap + 1);
    if (!isHemmedIn(bar)) return isBlank || fill.grain > 0 ? outlineEnd(bar) : undefined;
    return isBlank ? firstCrossing(bar) : endOfFill(bar, wide);
  };
  return bars.map((bar, index) => {
    const height = endOf(bar, index) ?? bar.height;
    return Math.abs(height - bar.height) > 2 ? barOf({ ...bar, height }) : bar;
  });
}

/** A bar's look where neither an error bar nor a shut-in space is likely to spoil it. */
function lookAtFoot(bar: Bar): Look {
  const { raster, rule } = bar.ground.canvas;
  return bar.height < 8 * rule ? bar.look : lookOf(raster, boxOf(coreOf(bar), rule + 1, bar.height / 2));
}

/** Where a wall that runs on above the lane, and above its neighbour, turns to cross it. */
export function outlineEnd(lane: Lane): number | undefined {
  const { ground, left, right } = lane;
  const { rule } = ground.canvas;
  const neighbours = neighboursOf(lane);
  const tops = [left, right - 1].map((edge, side) => {
    const start = Math.ceil(Math.max(lane.height, neighbours[side]!));
    let top = start;
    while (top < ground.levels && [-1, 0, 1].some((step) => contrastAt(lane, edge + step, top) > LINE_CONTRAST)) top++;
    return top > start + rule + 1 && top < ground.levels - rule ? top : 0;
  });
  return tops.find((top) => top > 0 && (crossingAt(lane, top - 1) || crossingAt(lane, top - 2)));
}

/** A blank bar ends at the first line across it that is no grid line, or at the middle one of an error bar's three. */
function firstCrossing(bar: Bar): number | undefined {
  const { ground, height } = bar;
  const { rule } = ground.canvas;
  if (whiskerOf({ bar, from: 0, to: height })) return undefined;
  const crossings = listOf(height + 1, (level) => (level > rule ? crossingAt(bar, level) : 0));
  const least = 0.65 * Math.max(...crossings);
  const [first, second, third] = stretchesWhere(height + 1, (level) => crossings[level]! > least).map(([, to]) => to);
  const isErrorBar = third !== undefined && Math.abs(first! + third - 2 * second!) <= 2;
  return isErrorBar ? second : first;
}

/** The height above which a bar is mostly empty. */
function endOfFill(bar: Bar, gaps: readonly Stretch[]): number {
  let [end, emptied] = [bar.height, 0];
  for (const [from, to] of gaps.filter(([from]) => from > bar.ground.canvas.rule).reverse()) {
    emptied += to - from;
    if (WEIGHT_OF_EMPTINESS * emptied > end - from - emptied) [end, emptied] = [from, 0];
  }
  return end;
}

/** The stretches of levels that a plain fill does not span, or in which a pattern leaves nothing but a stem. */
function emptyStretches(bar: Bar, fill: Look): Stretch[] {
  const { background, rule } = bar.ground.canvas;
  if (fill.grain === 0) {
    const strength = Math.min(...[bar.bodies[0] ?? fill, fill].map(({ colour }) => distance(colour, background)));
    return stretchesWhere(bar.height, (level) => faintestAt(bar, level) < 0.55 * strength);
  }
  const core = columnsOf(coreOf(bar));
  const flanks = core.filter((x) => Math.abs(x - middleOfLane(bar)) > Math.min(rule, widthOfLane(bar) / 6));
  const columns = flanks.length > 0 ? flanks : core;
  return stretchesWhere(bar.height, (level) => columns.every((x) => contrastAt(bar, x, level) < PATTERN_CONTRAST));
}

function stretchesWhere(levels: number, test: (level: number) => boolean): Stretch[] {
  const stretches: Stretch[] = [];
  for (let level = 0; level < levels; level++) {
    if (!test(level)) continue;
    const last = stretches.at(-1);
    if (last?.[1] === level) last[1]++;
    else stretches.push([level, level + 1]);
  }
  return stretches;
}
