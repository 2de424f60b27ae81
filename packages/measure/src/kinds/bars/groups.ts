import { listOf, mean, median, quantile } from "@unchart/table";
import { type Look, lookDistance, usualLook } from "../../pixels/look.ts";
import { nearestIndex } from "../../read/stations.ts";
import { gapsOf } from "../../spans.ts";
import { heapByLook, type Key, SAME_SERIES } from "../keys.ts";
import type { Bar } from "./bar.ts";
import { middleOfLane, widthOfLane } from "./lanes.ts";

/** Bars that stand side by side at each station, every series in its own seat. */
export interface Grouping {
  /** The usual look of each seat's bars. */
  looks: Look[];
  /** From one seat to the next. */
  pitch: number;
  groups: { middle: number; seats: (Bar | undefined)[] }[];
  /** How badly the bars fit their seats. */
  cost: number;
}

const MOST_SEATS = 16;

/** Seats the bars in groups, or gives nothing if each stands alone. `ticks` are the labelled places on the x axis. */
export function groupBars(bars: readonly Bar[], ticks: readonly number[], keys: readonly Key[]): Grouping | undefined {
  if (bars.length < 2) return undefined;
  const [spacing, width] = [seatPitch(bars), median(bars.map(widthOfLane))];
  // Where a series is too small to show, the nearest bars stand two seats apart, or in the next group.
  const pitches = keys.length > 1 && width < 0.8 * spacing ? [spacing, width] : [spacing];
  const [first, ...others] = pitches.map((pitch) => groupingAt(pitch, bars, ticks, keys));
  return others.find((other) => other && (first ? other.cost < 0.7 * first.cost : isAside(bars, ticks))) ?? first;
}

/** True when bars of one look all stand to the same side of their ticks, beside a series that is too small to show. */
function isAside(bars: readonly Bar[], ticks: readonly number[]): boolean {
  const offsets = bars.map(
    (bar) => (middleOfLane(bar) - ticks[nearestIndex(ticks, middleOfLane(bar))]!) / widthOfLane(bar),
  );
  const isBeside =
    Math.abs(median(offsets)) > 0.4 && offsets.every((offset) => Math.abs(offset - median(offsets)) < 0.2);
  return isBeside && bars.every(({ look }) => lookDistance(look, bars[0]!.look) < SAME_SERIES);
}

function groupingAt(
  pitch: number,
  bars: readonly Bar[],
  ticks: readonly number[],
  keys: readonly Key[],
): Grouping | undefined {
  const huddles = huddlesOf(bars, pitch);
  const size = seatCount(huddles, ticks, keys);
  if (size < 2 || size > MOST_SEATS) return undefined;
  const full = huddles.filter((huddle) => huddle.length % size === 0).flat();
  const seatLooks = (seat: number): Look[] => full.filter((_, index) => index % size === seat).map(({ look }) => look);
  const looks = full.length > 0 ? listOf(size, (seat) => usualLook(seatLooks(seat))) : keys.map(({ look }) => look);
  return looks.length === size ? { looks, pitch, ...seat(bars, looks, pitch, ticks) } : undefined;
}

function seatPitch(bars: readonly Bar[]): number {
  const gaps = gapsOf(bars.map(middleOfLane));
  const least = Math.max(quantile(gaps, 0.15), 0.8 * median(bars.map(widthOfLane)));
  const near = gaps.filter((gap) => gap > least / 2 && gap <= 1.1 * least + 1.5);
  return near.length > 0 ? mean(near) : least;
}

/** Runs of bars with no empty seat or wider gap between them. */
function huddlesOf(bars: readonly Bar[], pitch: number): Bar[][] {
  const huddles: Bar[][] = [];
  bars.forEach((bar, index) => {
    const gap = index > 0 ? middleOfLane(bar) - middleOfLane(bars[index - 1]!) : Number.POSITIVE_INFINITY;
    if (gap > 1.15 * pitch + 1.5) huddles.push([bar]);
    else huddles.at(-1)!.push(bar);
  });
  return huddles;
}

function seatCount(huddles: readonly Bar[][], ticks: readonly number[], keys: readonly Key[]): number {
  const pairs = huddles.flatMap((huddle) => huddle.slice(1).map((bar, index) => [huddle[index]!, bar] as const));
  if (pairs.length === 0) {
    const hasEmptySeats = (keys.length > 2 && huddles.length > 1.7 * ticks.length) || isAside(huddles.flat(), ticks);
    return hasEmptySeats ? keys.length : 1;
  }
  const tickOf = (bar: Bar): number => nearestIndex(ticks, middleOfLane(bar));
  const shareOf = (test: (a: Bar, b: Bar) => boolean): number =>
    pairs.filter(([a, b]) => test(a, b)).length / pairs.length;
  const sharesTick = shareOf((a, b) => tickOf(a) === tickOf(b));
  const differs = shareOf((a, b) => lookDistance(a.look, b.look) > SAME_SERIES);
  const isHuddled = huddles.length > 1 && Math.abs(huddles.length - ticks.length) <= ticks.length / 4;
  const isCrowded = huddles.flat().length > 1.4 * ticks.length;
  if ((sharesTick < 0.4 && !isCrowded) || (differs < 0.5 && !isHuddled)) return 1;
  const sizes = huddles.map(({ length }) => length);
  const coverOf = (size: number): number => size * sizes.filter((each) => each === size).length;
  const usual = sizes.reduce((best, size) => (coverOf(size) > coverOf(best) ? size : best));
  const lookCount = heapByLook(huddles.flat(), ({ height }) => height).length;
  if (keys.length > 1 && (usual <= keys.length || lookCount <= keys.length || !isHuddled)) return keys.length;
  if (huddles.length < ticks.length / 2) return Math.round(sizes.reduce((a, b) => a + b) / ticks.length);
  return Math.max(
    usual,
    ...sizes.filter((size) => size < 2 * usual && sizes.filter((each) => each === size).length > 1),
  );
}

/** Finds the likeliest seat of every bar at once, from its look, its neighbours and the ticks. */
function seat(
  bars: readonly Bar[],
  looks: readonly Look[],
  pitch: number,
  ticks: readonly number[],
): Pick<Grouping, "groups" | "cost"> {
  const middleOf = (bar: Bar, seat: number): number => middleOfLane(bar) - (seat - (looks.length - 1) / 2) * pitch;
  const shift = (index: number, from: number, to: number): number =>
    (middleOf(bars[index]!, to) - middleOf(bars[index - 1]!, from)) / pitch;
  const isSameGroup = (index: number, from: number, to: number): boolean => to > from && shift(index, from, to) < 0.6;
  let paths = [{ cost: 0, seats: [] as number[] }];
  bars.forEach((bar, index) => {
    paths = looks.map((look, to) => {
      const offTick = Math.min(1, ...ticks.map((tick) => Math.abs(tick - middleOf(bar, to)) / pitch));
      const own = Math.min(3, lookDistance(bar.look, look) / 40) * Math.min(1, bar.height / 8) + offTick;
      const costs = paths.map(({ cost }, from) => {
        if (index === 0) return cost;
        const moved = shift(index, from, to);
        return cost + 4 * (isSameGroup(index, from, to) ? Math.abs(moved) : Math.max(0, looks.length - 0.3 - moved));
      });
      const least = Math.min(...costs);
      return { cost: least + own, seats: [...paths[costs.indexOf(least)]!.seats, to] };
    });
  });
  const { seats, cost } = paths.reduce((best, path) => (path.cost < best.cost ? path : best));
  const groups: (Bar | undefined)[][] = [];
  bars.forEach((bar, index) => {
    if (index === 0 || !isSameGroup(index, seats[index - 1]!, seats[index]!)) groups.push(looks.map(() => undefined));
    groups.at(-1)![seats[index]!] = bar;
  });
  const middleOfGroup = (group: (Bar | undefined)[]): number =>
    mean(group.flatMap((bar, seat) => (bar ? [middleOf(bar, seat)] : [])));
  return { cost, groups: groups.map((group) => ({ middle: middleOfGroup(group), seats: group })) };
}
