import { type Colour, median, sum } from "@unchart/table";
import { blend, coverage, distance, distanceFromBlend } from "../../pixels/colour.ts";
import { seamBetween, walk } from "../../pixels/profile.ts";
import { NUDGE, sharedPhase } from "../../pixels/snapping.ts";
import { type Baseline, heightAt, yAt } from "../ground.ts";
import type { Bar } from "./bar.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";
import type { BarSeries, Segment } from "./segment.ts";

/** In pixels: the usual outline, where only its presence shows. */
const HAIRLINE = 1;
/** In pixels: how well a clean picture shows an edge. */
const PRECISION = 0.03;
/** In pixels: how much ground shows between two soft edges that meet. */
const LEAK = 0.3;
/** In pixels: how far into a bar to look when its first segment is thin. */
const SLIVER = 2;
const LEAST_CONTRAST = 40;

const isTall = ({ bodies, ground }: Bar): boolean => bodies.length > 0 && bodies[0]!.to > 3 * ground.canvas.rule;

/** Where a bar that stands clear of the axis starts, and whether its rim is laid on twice, as a translucent outline is. Looks `depthIn` pixels into it. */
function footOf(bar: Bar, depthIn: number): { y: number; isRimmed: boolean } | undefined {
  const { ground } = bar;
  const { raster, rule, background } = ground.canvas;
  const reach = rule + 3;
  const x = middleOfLane(bar) + widthOfLane(bar) / 5;
  const profile = walk(raster, [x, yAt(ground, 0.5 - reach)], [0, ground.direction], reach + depthIn);
  const [outside, fill] = [profile[0]!, profile.at(-1)!];
  const isEven = depthIn <= SLIVER || profile.at(-2) === fill;
  const isClean = profile[1] === outside && isEven && distance(outside, background) < 3;
  const stronger = blend(background, fill, 2);
  const isOwn = (colour: Colour): boolean => distanceFromBlend(colour, background, stronger) < LEAST_CONTRAST;
  if (!isClean || distance(fill, background) < LEAST_CONTRAST || !profile.every(isOwn)) return undefined;
  const depth = sum(profile.map((colour) => 1 - coverage(colour, outside, fill)));
  const isRimmed = profile.some((colour) => coverage(colour, outside, stronger) > 0.51);
  return { y: yAt(ground, depth - reach), isRimmed };
}

/** Half the width of an outline in the bars' own colours, and where 0 then lies. It spills over the baseline. */
export function ownOutline(
  bars: readonly Bar[],
  { y: zero, isZero, isTicked }: Baseline,
): { spill: number; zero: number } {
  const { ground } = bars.find(isTall) ?? bars[0]!;
  const { plot, rule } = ground.canvas;
  if (!isZero || Math.min(zero - plot.top, plot.bottom - zero) < 2 * rule) return { spill: 0, zero };
  const standing = bars.filter((bar) => bar.ground === ground && isTall(bar));
  const feet = standing.flatMap((bar) => footOf(bar, rule + 5) ?? footOf(bar, SLIVER) ?? []);
  const foot = median(feet.map(({ y }) => y));
  const beyond = heightAt(ground, zero) - heightAt(ground, foot);
  const isRimmed = feet.filter((each) => each.isRimmed).length > feet.length / 4;
  const isOutlined = feet.length > standing.length / 2 && (isRimmed || (isTicked && beyond > HAIRLINE / 4));
  if (!isOutlined || beyond > rule / 2 + 0.25 || beyond < -0.25) return { spill: 0, zero };
  const spill = Math.max(HAIRLINE, Math.floor(2 * beyond)) / 2;
  return { spill, zero: foot + ground.direction * spill };
}

/** How much blank there is between two neighbours in a group, which is the width of a pale outline if it is slight. */
function gapBetween(a: Bar, b: Bar): number[] {
  const { raster, rule } = a.ground.canvas;
  if (a.ground !== b.ground || Math.abs(b.left - a.right) > rule + 2 || !isTall(a) || !isTall(b)) return [];
  if (Math.min(widthOfLane(a), widthOfLane(b), middleOfLane(b) - middleOfLane(a)) < 3) return [];
  const start = Math.floor(middleOfLane(a));
  const y = yAt(a.ground, 2 * rule + 0.5);
  const profile = walk(raster, [start, y], [1, 0], Math.floor(middleOfLane(b)) - start + 1);
  const [before, after] = [0, profile.length - 1].map((from) => ({ from, to: from + 1, colour: profile[from]! }));
  return [seamBetween(profile, before!, after!).stroke];
}

/** How far the ends of one series lie beyond where they were seen to. `gap` is the usual blank between neighbours. */
function shortfallOf(segments: readonly Segment[], gap: number, isNudged: boolean): number {
  const [first] = segments;
  const ends = segments.filter(({ bar }) => bar.ground === first!.bar.ground && bar.bodies.length > 0);
  if (!first) return 0;
  const { ground } = first.bar;
  const { rule } = ground.canvas;
  const phase = sharedPhase(
    ends.map(({ to }) => yAt(ground, to)),
    3 * PRECISION,
  );
  const isSeen = ends.filter(({ isOutlined }) => isOutlined).length > ends.length / 2;
  if (phase === undefined) return isSeen || gap > rule / 2 ? 0 : Math.max(0, gap - LEAK) / 2;
  if (Math.abs(phase) < PRECISION) return 0;
  // Ends that were rounded to whole pixels are soft only where an outline covers them.
  const hidden = isSeen ? 0 : Math.max(1.2 * HAIRLINE, gap <= rule ? gap : 0) / 2;
  const middle = Math.round(2 * (phase + ground.direction * hidden)) / 2;
  const nudge = (isNudged || !isSeen) && middle % 1 !== 0 ? NUDGE : 0;
  return isSeen && !isNudged ? 0 : ground.direction * (middle - nudge - phase);
}

/** Moves the bars' ends to the middles of outlines that cannot be seen, being in the colour of the fill or the ground. */
export function withUnseenOutlines(series: readonly BarSeries[], spill: number, isNudged = false): BarSeries[] {
  const all = series.flatMap(({ segments }) => segments);
  const bars = [...new Set(all.map(({ bar }) => bar))].sort((a, b) => a.left - b.left);
  const isGrouped = new Set(all.map(({ station }) => station)).size < bars.length;
  const gap = (isGrouped && median(bars.slice(1).flatMap((bar, index) => gapBetween(bars[index]!, bar)))) || 0;
  const shifts = new Map<Segment, number>();
  const above = (segment: Segment): Segment | undefined =>
    all.find(({ bar, from }) => bar === segment.bar && from === segment.to);
  for (const { segments } of series) {
    const shortfall = spill > 0 ? 0 : shortfallOf(segments, gap, isNudged);
    // In a stack, each segment's outline covers the end of the one below.
    for (const segment of segments)
      shifts.set(segment, shortfall + (segment.isOutlined ? 0 : above(segment) ? spill : -spill));
  }
  const moved = (segment: Segment): Segment => {
    const below = all.find(({ bar, to }) => bar === segment.bar && to === segment.from);
    const from = segment.from + (below ? shifts.get(below)! : 0);
    return { ...segment, from, to: Math.max(from, segment.to + shifts.get(segment)!) };
  };
  return series.map((each) => ({ ...each, segments: each.segments.map(moved) }));
}
